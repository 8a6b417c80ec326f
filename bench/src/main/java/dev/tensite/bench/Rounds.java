package dev.tensite.bench;

import dev.tensite.commands.call.Latencies;
import java.time.Duration;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/** The method: two calls take turns, since a machine's speed drifts by more than the differences that matter. */
public record Rounds(int count, Duration length) {
    private static final Duration QUIET_WINDOW = Duration.ofMillis(50);
    private static final Duration WARM_UP = Duration.ofSeconds(1);
    private static final int MAX_WINDOWS = 200;

    /** One side's part in a round. */
    @FunctionalInterface
    public interface Turn {
        /** The nanoseconds of one call in the round with this number. */
        long take(int round) throws InterruptedException;
    }

    /** Times in nanoseconds, and the least and greatest ratio of the peer's to ours among the rounds. */
    public record Comparison(long ours, long peer, double lowestRatio, double highestRatio) {
        public double ratio() {
            return (double) peer / ours;
        }
    }

    /** Each side's time in each round. */
    public record Times(List<Long> ours, List<Long> peer) {
        public Comparison medians() {
            return summarised(times -> times.stream().sorted().toList().get((times.size() - 1) / 2));
        }

        /** For rounds that differ in their work, so that each must weigh by its time. */
        public Comparison means() {
            return summarised(times -> times.stream().mapToLong(Long::longValue).sum() / times.size());
        }

        private Comparison summarised(ToLongFunction<List<Long>> summary) {
            DoubleSummaryStatistics ratios = IntStream.range(0, ours.size())
                    .mapToDouble(round -> (double) peer.get(round) / ours.get(round))
                    .summaryStatistics();
            return new Comparison(
                    summary.applyAsLong(ours), summary.applyAsLong(peer), ratios.getMin(), ratios.getMax());
        }
    }

    /** Warms both calls, and compares the medians of their rounds' medians. */
    public Comparison compare(Runnable ours, Runnable peer) throws InterruptedException {
        warm(ours, peer);
        return alternate(_ -> median(ours), _ -> median(peer)).medians();
    }

    public void warm(Runnable ours, Runnable peer) throws InterruptedException {
        new Latencies().measure(peer, length);
        new Latencies().measure(ours, WARM_UP);
        // The pause also lets the JIT compiler finish what those calls gave it.
        awaitQuiet();
        new Latencies().measure(ours, length);
    }

    public Times alternate(Turn ours, Turn peer) throws InterruptedException {
        List<Long> ourTimes = new ArrayList<>();
        List<Long> peerTimes = new ArrayList<>();
        for (int round = 0; round < count; round++) {
            awaitQuiet();
            peerTimes.add(peer.take(round));
            awaitQuiet();
            ourTimes.add(ours.take(round));
        }
        return new Times(ourTimes, peerTimes);
    }

    /**
     * The median of one round. Its first call wakes the threads and fills the caches, and does not count, unless it
     * outlasts the round and so hides those costs.
     */
    private long median(Runnable call) {
        long start = System.nanoTime();
        call.run();
        long first = System.nanoTime() - start;
        return first > length.toNanos()
                ? first
                : new Latencies().measure(call, length).quantile(0.5);
    }

    /** Waits until this process uses no CPU: idle threads of either runtime spin for a while after a call. */
    public static void awaitQuiet() throws InterruptedException {
        for (int window = 0; window < MAX_WINDOWS; window++) {
            Duration before = cpuTime();
            Thread.sleep(QUIET_WINDOW);
            if (cpuTime().minus(before).compareTo(QUIET_WINDOW.dividedBy(10)) < 0) {
                return;
            }
        }
        System.err.println("bench: threads are still busy between rounds, and may disturb the next");
    }

    public static Duration cpuTime() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
    }
}
