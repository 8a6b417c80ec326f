package dev.tensite.core.sites;

/** A model as its jobs know it. Each job holds it, so its weights outlive every run of a job that is held. */
public final class Owner {
    private final Holds holds;

    /** Stands for the model in long-lived records, which must not keep its weights reachable. */
    private final Object token = new Object();

    /** Creates an owner that its creator holds; {@code free} runs after the last hold. */
    public Owner(Runnable free) {
        this.holds = new Holds(free);
    }

    public Holds holds() {
        return holds;
    }

    public Object token() {
        return token;
    }
}
