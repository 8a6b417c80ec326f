package dev.tensite.core.sites;

/** A model as its jobs know it. Each job holds it, so its weights outlive every run of a job that is held. */
public final class Owner {
    private final Holds holds;

    /** Stands for the model in long-lived records, which must not keep its weights reachable. */
    private final Object token;

    /** Creates an owner that its creator holds; {@code free} runs after the last hold. */
    public Owner(Runnable free) {
        this(free, new Object());
    }

    /** Creates an owner that counts as the same model as those with an equal token. */
    public Owner(Runnable free, Object token) {
        this.holds = new Holds(free);
        this.token = token;
    }

    public Holds holds() {
        return holds;
    }

    public Object token() {
        return token;
    }
}
