package dev.tensite.itest.swap;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Blocks threads until it is closed, whatever interrupts them. */
public final class Gate implements AutoCloseable {
    private final CompletableFuture<Void> reached = new CompletableFuture<>();
    private final CompletableFuture<Void> released = new CompletableFuture<>();

    /** A hook that blocks at one event. */
    public Consumer<String> at(String event) {
        return happened -> {
            if (happened.equals(event)) {
                block();
            }
        };
    }

    public void block() {
        reached.complete(null);
        released.join();
    }

    public void awaitBlocked() throws Exception {
        reached.get(2, TimeUnit.MINUTES);
    }

    @Override
    public void close() {
        released.complete(null);
    }
}
