package dev.tensite.bench.targets;

import java.util.List;
import java.util.OptionalLong;
import java.util.stream.IntStream;

/** The calls of a process from its start, in order, with times in nanoseconds. */
record Ramp(List<Call> calls) {
    /** A machine's own drift is about this large. */
    private static final double MARGIN = 1.15;

    /** A process can settle in slow code. Beyond this multiple of a warm JVM's time, it has. */
    private static final double STILL_COLD = 1.5;

    private static final long STRETCH_NANOS = 500_000_000;
    private static final int STRETCH_CALLS = 5;

    record Call(long start, long nanos) {
        long end() {
            return start + nanos;
        }
    }

    long end() {
        return calls.getLast().end();
    }

    long slowest() {
        return calls.stream().mapToLong(Call::nanos).max().orElseThrow();
    }

    /** The median of the last quarter of the calls. */
    long settled() {
        long[] last = calls.stream()
                .skip(calls.size() * 3L / 4)
                .mapToLong(Call::nanos)
                .sorted()
                .toArray();
        return last[(last.length - 1) / 2];
    }

    /**
     * The start of the first call that is within the margin of the settled time, and begins a stretch whose mean is
     * too, so that one lucky call does not count. Empty if there is none.
     */
    OptionalLong fullSpeedAt(long warmNanos) {
        double limit = Math.min(MARGIN * settled(), STILL_COLD * warmNanos);
        return IntStream.range(0, calls.size())
                .filter(first -> calls.get(first).nanos() <= limit && stretchMean(first) <= limit)
                .mapToLong(first -> calls.get(first).start())
                .findFirst();
    }

    /** Infinite if the calls end before the stretch does. */
    private double stretchMean(int first) {
        for (int last = first + STRETCH_CALLS - 1; last < calls.size(); last++) {
            long nanos = calls.get(last).end() - calls.get(first).start();
            if (nanos >= STRETCH_NANOS) {
                return (double) nanos / (last - first + 1);
            }
        }
        return Double.POSITIVE_INFINITY;
    }
}
