package dev.tensite.bench;

import dev.tensite.commands.call.Latencies;
import java.time.Duration;
import java.util.DoubleSummaryStatistics;

/** The method: two calls take turns, since a machine's speed drifts by more than the differences that matter. */
public record Rounds(int count, Duration length) {
    private static final Duration QUIET_WINDOW = Duration.ofMillis(50);
    private static final Duration WARM_UP = Duration.ofSeconds(1);
    private static final int MAX_WINDOWS = 200;

    /** Median times in nanoseconds, and the least and greatest ratio of the peer's to ours among the rounds. */
    public record Comparison(long ours, long peer, double lowestRatio, double highestRatio) {
        public double ratio() {
            return (double) peer / ours;
        }
    }

    public Comparison compare(Runnable ours, Runnable peer) throws InterruptedException {
        new Latencies().measure(peer, length);
        new Latencies().measure(ours, WARM_UP);
        // The pause before a round also lets the JIT compiler finish what this one gave it.
        round(ours);

        Latencies ourRounds = new Latencies();
        Latencies peerRounds = new Latencies();
        DoubleSummaryStatistics ratios = new DoubleSummaryStatistics();
        for (int i = 0; i < count; i++) {
            long peerTime = round(peer);
            long ourTime = round(ours);
            peerRounds.add(peerTime);
            ourRounds.add(ourTime);
            ratios.accept((double) peerTime / ourTime);
        }
        return new Comparison(ourRounds.quantile(0.5), peerRounds.quantile(0.5), ratios.getMin(), ratios.getMax());
    }

    /** The median of one round. Its first call wakes the threads and fills the caches, and does not count. */
    private long round(Runnable call) throws InterruptedException {
        awaitQuiet();
        call.run();
        return new Latencies().measure(call, length).quantile(0.5);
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

    private static Duration cpuTime() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
    }
}
