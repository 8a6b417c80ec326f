package dev.tensite.core.install;

import dev.tensite.core.sites.SiteRegistry;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/**
 * Holds an installation back while calls run on a small machine. Its checks keep the JIT's two threads busy as well as
 * their own, and a call that shares a processor with all three, or waits for a collector that does, takes many times
 * its usual.
 */
final class Pace {
    /** With more processors than this, the checks and the compilers leave most of them to the calls. */
    private static final int FEW_PROCESSORS = 4;

    private static final long MIN_WORK_NANOS = Duration.ofMillis(1).toNanos();
    private static final long MAX_REST_NANOS = Duration.ofMillis(100).toNanos();

    private final boolean small = Runtime.getRuntime().availableProcessors() <= FEW_PROCESSORS;
    private final SiteRegistry registry;
    private long since = System.nanoTime();

    Pace(SiteRegistry registry) {
        this.registry = registry;
    }

    /** Rests for as long as the work since the last rest took, if a call is running. */
    void rest() {
        long worked = System.nanoTime() - since;
        if (worked >= MIN_WORK_NANOS) {
            if (small && registry.isBusy()) {
                LockSupport.parkNanos(Math.min(worked, MAX_REST_NANOS));
            }
            since = System.nanoTime();
        }
    }
}
