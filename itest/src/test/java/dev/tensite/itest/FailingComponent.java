package dev.tensite.itest;

/** A component that cannot be activated. */
public final class FailingComponent {
    public FailingComponent() {
        throw new IllegalStateException("the licence has expired");
    }
}
