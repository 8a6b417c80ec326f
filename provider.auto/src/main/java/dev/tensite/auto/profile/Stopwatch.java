package dev.tensite.auto.profile;

import dev.tensite.CancelledException;
import dev.tensite.LimitExceededException;
import dev.tensite.Tensor;
import dev.tensite.UnsupportedException;
import dev.tensite.core.evidence.Estimate;
import dev.tensite.core.sites.Attempt;
import dev.tensite.core.sites.Call;
import dev.tensite.core.sites.Generation;
import dev.tensite.core.sites.Job;
import dev.tensite.core.sites.SiteRegistry;
import dev.tensite.site.CallContext;
import dev.tensite.site.SiteOutOfMemoryException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;

/** Times jobs on one leased site until its allowance of real time is spent. */
final class Stopwatch {
    private static final int MIN_RUNS = 3;
    private static final int MAX_RUNS = 1000;

    private final Generation site;
    private final long deviceDeadlineNanos;
    private final LongSupplier clock;
    private final Call allowance;

    Stopwatch(Generation site, Duration time, long deviceDeadlineNanos, LongSupplier clock) {
        this.site = site;
        this.deviceDeadlineNanos = site.name().equals(SiteRegistry.CPU) ? 0 : deviceDeadlineNanos;
        this.clock = clock;
        this.allowance = new Call(time, null);
    }

    Duration remaining() {
        return allowance.remaining().orElseThrow();
    }

    /** Prepares a job, unless the site declines it or has no room for it. The allowance does not bound this. */
    void prepare(Job job) {
        try {
            Runnable preparing = () -> site.prepare(job);
            site.lanes().run(job.holds(), preparing, CallContext.unobserved(), deviceDeadlineNanos, Long.MAX_VALUE);
        } catch (UnsupportedException | SiteOutOfMemoryException | LimitExceededException _) {
            // Timing leaves it out too.
        }
    }

    /**
     * Runs a job for about a slice of time, and at least three times after a first run that does not count. Gives
     * nothing if the site declines the job, has no room for it, or cannot finish in the time that remains.
     */
    Optional<Estimate> time(Job job, List<Tensor> inputs, Duration slice) {
        double[] samples = new double[MAX_RUNS];
        int runs = 0;
        try {
            run(job, inputs);
            Duration stopAt = remaining().minus(slice);
            while (runs < MIN_RUNS || (runs < MAX_RUNS && remaining().compareTo(stopAt) > 0)) {
                samples[runs] = (double) run(job, inputs);
                runs++;
            }
        } catch (UnsupportedException | SiteOutOfMemoryException | LimitExceededException e) {
            return Optional.empty();
        } catch (CancelledException e) {
            if (Thread.currentThread().isInterrupted()) {
                throw e;
            }
        }
        // The earlier half of a long series still shows the compiler at work.
        int from = runs >= 2 * MIN_RUNS ? runs / 2 : 0;
        return runs < MIN_RUNS ? Optional.empty() : Optional.of(Estimate.of(Arrays.copyOfRange(samples, from, runs)));
    }

    private long run(Job job, List<Tensor> inputs) {
        allowance.checkpoint();
        return new Attempt(site, job, allowance, clock)
                .runGuarded(inputs, deviceDeadlineNanos, Long.MAX_VALUE)
                .nanos();
    }
}
