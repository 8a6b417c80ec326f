package dev.tensite.server.status;

import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The times of the last ten minutes' requests, in slots of ten seconds. Not thread-safe. */
final class Timeline {
    static final int SLOTS = 60;
    static final Duration SLOT = Duration.ofSeconds(10);

    /** Each bin is 9% wider than the one before, from 10 us to 3 minutes. */
    private static final int BINS = 192;

    private static final double BINS_PER_DOUBLING = 8;
    private static final double SHORTEST_NANOS = 10_000;

    /** The requests of a stretch of time. Percentiles are those of the answered ones, in seconds. */
    record Summary(long answered, long failed, double median, double p99) {}

    private static final class Slot {
        final long number;
        final int[] bins = new int[BINS];
        int failed;

        Slot(long number) {
            this.number = number;
        }
    }

    private final @Nullable Slot[] ring = new Slot[SLOTS];

    void add(Instant now, Duration took, boolean answered) {
        long number = numberOf(now);
        Slot slot = ring[Math.floorMod(number, SLOTS)];
        if (slot == null || slot.number != number) {
            slot = new Slot(number);
            ring[Math.floorMod(number, SLOTS)] = slot;
        }
        if (answered) {
            double bin = Math.log(took.toNanos() / SHORTEST_NANOS) / Math.log(2) * BINS_PER_DOUBLING;
            slot.bins[Math.clamp((long) bin, 0, BINS - 1)]++;
        } else {
            slot.failed++;
        }
    }

    /** One summary for each slot, oldest first. */
    List<Summary> series(Instant now) {
        long last = numberOf(now);
        return LongStream.rangeClosed(last - SLOTS + 1, last)
                .mapToObj(number -> sum(number, number))
                .toList();
    }

    Summary overall(Instant now) {
        return sum(numberOf(now) - SLOTS + 1, numberOf(now));
    }

    private static long numberOf(Instant time) {
        return time.getEpochSecond() / SLOT.toSeconds();
    }

    private Summary sum(long from, long to) {
        long[] bins = new long[BINS];
        long failed = 0;
        for (long number = from; number <= to; number++) {
            Slot slot = ring[Math.floorMod(number, SLOTS)];
            if (slot != null && slot.number == number) {
                Arrays.setAll(bins, bin -> bins[bin] + slot.bins[bin]);
                failed += slot.failed;
            }
        }
        long answered = LongStream.of(bins).sum();
        return new Summary(answered, failed, percentile(bins, answered * 0.5), percentile(bins, answered * 0.99));
    }

    /** The middle of the bin that holds the request of a rank. */
    private static double percentile(long[] bins, double rank) {
        int bin = 0;
        for (long seen = bins[0]; seen < rank; seen += bins[bin]) {
            bin++;
        }
        return SHORTEST_NANOS * Math.pow(2, (bin + 0.5) / BINS_PER_DOUBLING) / 1e9;
    }
}
