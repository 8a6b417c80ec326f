package dev.tensite.core.install;

import dev.tensite.CancelledException;
import java.time.Duration;

/** The progress of supervised work, which names each step as it begins. */
final class Steps {
    private final Duration limit;
    private volatile Step current;
    private volatile boolean abandoned;

    record Step(String name, Duration limit, long start) {
        long nanosLeft() {
            return limit.toNanos() - (System.nanoTime() - start);
        }
    }

    Steps(Duration limit) {
        this.limit = limit;
        this.current = new Step("starting", limit, System.nanoTime());
    }

    /** How long a step may take. */
    Duration limit() {
        return limit;
    }

    void begin(String name) {
        begin(name, Duration.ZERO);
    }

    /** Begins a step that may take some extra time. Work that was given up on and then woke up ends here. */
    void begin(String name, Duration extra) {
        if (abandoned) {
            throw new CancelledException("the work was given up on");
        }
        current = new Step(name, limit.plus(extra), System.nanoTime());
    }

    Step current() {
        return current;
    }

    void abandon() {
        abandoned = true;
    }
}
