package dev.tensite.core.sites;

import java.util.concurrent.atomic.AtomicInteger;

/** Counts the users of something that must be freed exactly once, after the last. Its owner holds it from the start. */
public final class Holds {
    private final AtomicInteger count = new AtomicInteger(1);
    private final Runnable free;

    public Holds(Runnable free) {
        this.free = free;
    }

    /** Takes a hold, unless the thing is already freed. */
    public boolean acquire() {
        for (int held = count.get(); held > 0; held = count.get()) {
            if (count.compareAndSet(held, held + 1)) {
                return true;
            }
        }
        return false;
    }

    /** Whether anyone but its owner holds it. */
    boolean isInUse() {
        return count.get() > 1;
    }

    public void release() {
        if (count.decrementAndGet() == 0) {
            free.run();
        }
    }
}
