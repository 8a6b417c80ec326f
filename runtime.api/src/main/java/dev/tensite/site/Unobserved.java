package dev.tensite.site;

import dev.tensite.CancelledException;
import dev.tensite.program.Node;
import java.time.Duration;
import java.util.Optional;

/** Honours interruption of the running thread and drops every report. */
enum Unobserved implements CallContext {
    INSTANCE;

    @Override
    public void checkpoint() {
        if (Thread.currentThread().isInterrupted()) {
            throw new CancelledException("the call was interrupted");
        }
    }

    @Override
    public Optional<Duration> remaining() {
        return Optional.empty();
    }

    @Override
    public boolean isObserved() {
        return false;
    }

    @Override
    public void kernel(Node node, String kernel, long nanos) {}

    @Override
    public void miss(Node node, String fallback) {}

    @Override
    public void moved(long uploaded, long downloaded) {}

    @Override
    public void synchronised() {}
}
