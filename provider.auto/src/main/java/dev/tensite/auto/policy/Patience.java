package dev.tensite.auto.policy;

import java.time.Duration;
import java.util.Optional;

/** How long a caller waits for a device before the CPU takes over. */
public final class Patience {
    public static final long ENDLESS = Long.MAX_VALUE;

    private static final double LEAST_NANOS = 1e9;

    private Patience() {}

    /**
     * A second, or ten times what the CPU takes. Under a deadline, early enough for the CPU to meet it, provided that
     * this still leaves the device twice its usual time.
     */
    public static long nanos(double cpuNanos, double deviceNanos, Optional<Duration> remaining) {
        double usual = Math.max(LEAST_NANOS, 10 * cpuNanos);
        // Half the time at most, since a deadline that is tight for the CPU's median is missed by its tail.
        double beforeDeadline = remaining
                .map(left -> Math.min(left.toNanos() / 2.0, left.toNanos() - 2 * cpuNanos))
                .filter(spare -> spare > 2 * deviceNanos)
                .orElse(usual);
        return (long) Math.min(usual, beforeDeadline);
    }
}
