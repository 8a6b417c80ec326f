package dev.tensite.commands.call;

import java.time.Duration;
import java.util.Arrays;
import java.util.SplittableRandom;

/** The times of any number of calls, in bounded memory: beyond its capacity it keeps a uniform sample. */
public final class Latencies {
    private static final int CAPACITY = 1 << 16;

    private final long[] sample = new long[CAPACITY];
    private final SplittableRandom random = new SplittableRandom();
    private long count;

    /** Repeats the call, at least once, until the time is up. */
    public Latencies measure(Runnable call, Duration time) {
        long budget = time.toNanos();
        long start = System.nanoTime();
        long before = start;
        do {
            call.run();
            long after = System.nanoTime();
            add(after - before);
            before = after;
        } while (before - start < budget);
        return this;
    }

    public void add(long nanos) {
        long slot = count < CAPACITY ? count : random.nextLong(count + 1);
        if (slot < CAPACITY) {
            sample[(int) slot] = nanos;
        }
        count++;
    }

    public long count() {
        return count;
    }

    /** The least time, in nanoseconds, that this share of the calls did not exceed. */
    public long quantile(double share) {
        long[] sorted = Arrays.copyOf(sample, (int) Math.min(count, CAPACITY));
        Arrays.sort(sorted);
        return sorted[Math.max(0, (int) Math.ceil(share * sorted.length) - 1)];
    }
}
