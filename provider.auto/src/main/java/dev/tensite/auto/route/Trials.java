package dev.tensite.auto.route;

import dev.tensite.CancelledException;
import dev.tensite.TensiteException;
import dev.tensite.Tensor;
import dev.tensite.auto.policy.Assessment;
import dev.tensite.auto.policy.Budget;
import dev.tensite.auto.policy.Verdict;
import dev.tensite.core.evidence.Track;
import dev.tensite.core.sites.Attempt;
import dev.tensite.core.sites.Call;
import dev.tensite.core.sites.Generation;
import dev.tensite.core.sites.Job;
import dev.tensite.core.sites.SiteRegistry;
import dev.tensite.site.SiteException;
import java.time.Duration;
import java.util.List;

/** What is learnt off the caller's path, each within its budget: trial runs of idle sites, and sampled checks. */
final class Trials {
    /** A majority of a track, so that one trial can overturn what was measured before. */
    private static final int RUNS = Track.WINDOW / 2 + 1;

    private static final Duration FIRST_CPU_TRIAL = Duration.ofMillis(30);
    private static final Duration CPU_TRIAL = Duration.ofMillis(5);
    private static final int MAX_CPU_RUNS = 1000;

    private static final Duration BETWEEN_TRIALS = Duration.ofSeconds(1);
    private static final Duration BETWEEN_CHECKS = Duration.ofMillis(100);

    /** A device that takes longer is left behind, so that it cannot keep others from being checked. */
    private static final long PATIENCE_NANOS = Duration.ofSeconds(10).toNanos();

    private final SiteRegistry registry;
    private final Background background;
    private final Chooser chooser;
    private final Cpu cpu;
    private final Judge judge;
    private final FallbackLog log;
    private final Clocks clocks;
    private final Budget forTrials;
    private final Budget forChecks;

    Trials(
            SiteRegistry registry,
            Background background,
            Chooser chooser,
            Cpu cpu,
            Judge judge,
            FallbackLog log,
            Clocks clocks) {
        this.registry = registry;
        this.background = background;
        this.chooser = chooser;
        this.cpu = cpu;
        this.judge = judge;
        this.log = log;
        this.clocks = clocks;
        this.forTrials = new Budget(clocks.now());
        this.forChecks = new Budget(clocks.now());
    }

    /**
     * Starts a trial of each site that did not get this call, if it is due.
     *
     * @param fromCpu the call's outputs if the CPU computed them, and otherwise none
     */
    void consider(Verdict verdict, Job job, List<Tensor> inputs, List<Tensor> fromCpu) {
        for (Assessment candidate : verdict.devices()) {
            if (candidate.eligible() && !candidate.site().equals(verdict.site())) {
                offerTrial(candidate.site(), job, inputs, fromCpu);
            }
        }
        if (verdict.decisive().wins()) {
            offerTrial(SiteRegistry.CPU, job, inputs, fromCpu);
        }
    }

    private void offerTrial(String name, Job job, List<Tensor> inputs, List<Tensor> fromCpu) {
        Generation site = registry.tryLease(name);
        if (site != null) {
            try {
                offerTrial(site, job, inputs, fromCpu);
            } finally {
                site.release();
            }
        }
    }

    private synchronized void offerTrial(Generation site, Job job, List<Tensor> inputs, List<Tensor> fromCpu) {
        Track track = site.history().track(job.program());
        double share = chooser.rules().trialShare();
        long now = clocks.now();
        if (!track.isTrialDue(now) || !forTrials.allows(share, now)) {
            return;
        }
        track.deferTrial(now + BETWEEN_TRIALS.toNanos());
        boolean accepted = background.offer(job, inputs, fromCpu, call -> {
            long cost = charged(forTrials, share, () -> {
                if (Chooser.isDevice(site)) {
                    trial(site, job, inputs, fromCpu, call);
                } else {
                    exerciseCpu(job, inputs, call, CPU_TRIAL);
                }
            });
            track.deferTrial(clocks.now() + Budget.spacing(cost, share, BETWEEN_TRIALS));
        });
        if (!accepted) {
            track.deferTrial(now);
        }
    }

    /**
     * Runs the CPU back to back. A lone run of a small program mostly measures cold caches and code that the JVM has yet
     * to compile, and a CPU that lost the work on such figures would never get the calls that warm it.
     */
    private void exerciseCpu(Job job, List<Tensor> inputs, Call call, Duration time) {
        long start = clocks.now();
        int runs = 0;
        do {
            call.checkpoint();
            cpu.measureUnobserved(job, inputs, call);
            runs++;
        } while (runs < MAX_CPU_RUNS && clocks.now() - start < time.toNanos());
    }

    private void trial(Generation device, Job job, List<Tensor> inputs, List<Tensor> fromCpu, Call call) {
        if (device.history().estimate(job.program()).isEmpty()) {
            exerciseCpu(job, inputs, call, FIRST_CPU_TRIAL);
        }
        List<Tensor> expected =
                fromCpu.isEmpty() ? cpu.measureUnobserved(job, inputs, call).outputs() : fromCpu;
        if (Judge.isBarred(device, job) || !device.lease()) {
            return;
        }
        try {
            // The first run uploads weights, so its time is not typical.
            judge.compare(
                    device,
                    job,
                    inputs,
                    expected,
                    run(device, job, inputs, call).outputs());
            for (int i = 0; i < RUNS; i++) {
                run(device, job, inputs, call).remember();
            }
        } catch (CancelledException e) {
            throw e;
        } catch (TensiteException e) {
            // The CPU has answered these inputs, so not even a "bad request" is the request's fault.
            blame(device, job, e, "a trial run");
        } finally {
            device.release();
            chooser.forget(job.program());
        }
    }

    private Attempt run(Generation device, Job job, List<Tensor> inputs, Call call) {
        return new Attempt(device, job, call, clocks.nanos())
                .runGuarded(inputs, registry.dispatches().deviceDeadlineNanos(), PATIENCE_NANOS);
    }

    /**
     * Compares a result that a caller is about to get with the CPU's, if a sample is due.
     *
     * @param asked the job as the caller gave it, which differs from the attempt's in reduced precision
     */
    void sample(Attempt answer, Job asked, Track track, List<Tensor> inputs) {
        long now = clocks.now();
        if (track.isCheckDue(now)) {
            offerCheck(answer, asked, track, inputs, now);
        }
    }

    private synchronized void offerCheck(Attempt answer, Job asked, Track track, List<Tensor> inputs, long now) {
        double share = chooser.rules().checkShare();
        if (!track.isCheckDue(now)) {
            return;
        }
        track.deferCheck(now + BETWEEN_CHECKS.toNanos());
        if (forChecks.allows(share, now)) {
            background.offer(asked, inputs, answer.outputs(), call -> {
                long cost = charged(forChecks, share, () -> check(answer, asked, inputs, call));
                track.deferCheck(clocks.now() + Budget.spacing(cost, share, BETWEEN_CHECKS));
            });
        }
    }

    private void check(Attempt answer, Job asked, List<Tensor> inputs, Call call) {
        List<Tensor> expected = cpu.measureUnobserved(asked, inputs, call).outputs();
        try {
            judge.compare(answer.site(), answer.job(), inputs, expected, answer.outputs());
        } catch (SiteException e) {
            blame(answer.site(), answer.job(), e, "a sampled check of a result that a caller already has");
        }
    }

    private void blame(Generation device, Job job, TensiteException error, String occasion) {
        judge.blame(device, job, error);
        log.note(device.name(), error, "found by " + occasion);
    }

    /** Does work if there is still budget for it after the wait in the queue, and returns what it cost. */
    private long charged(Budget budget, double share, Runnable work) {
        long start = clocks.now();
        try {
            if (budget.allows(share, start)) {
                work.run();
            }
        } finally {
            budget.charge(clocks.now() - start);
        }
        return clocks.now() - start;
    }
}
