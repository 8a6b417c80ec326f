package dev.tensite.auto.route;

import dev.tensite.Tensor;
import dev.tensite.auto.policy.Policy;
import dev.tensite.core.evidence.Track;
import dev.tensite.core.sites.Attempt;
import dev.tensite.core.sites.Call;
import dev.tensite.core.sites.Dispatches;
import dev.tensite.core.sites.Generation;
import dev.tensite.core.sites.Job;
import dev.tensite.core.sites.Leg;
import dev.tensite.core.sites.Router;
import dev.tensite.core.sites.SiteRegistry;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs each job where the policy sends it. Between calls it holds no generation. */
public final class Engine implements Router {
    /** A mask: while there is no device, every 4096th call looks whether one has turned up. */
    private static final long LOOK_AGAIN = 4095;

    final Dispatches dispatches;
    final Chooser chooser;
    final Clocks clocks;
    final Cpu cpu;
    final Judge judge;
    final FallbackLog log;
    final Trials trials;
    private final SiteRegistry registry;

    /** Creates an engine that writes its warnings to {@code logLines}. */
    public Engine(
            SiteRegistry registry,
            Chooser chooser,
            Cpu cpu,
            Background background,
            Clocks clocks,
            Consumer<String> logLines) {
        this.registry = registry;
        this.dispatches = registry.dispatches();
        this.chooser = chooser;
        this.clocks = clocks;
        this.cpu = cpu;
        this.judge = new Judge(chooser, clocks);
        this.log = new FallbackLog(chooser, clocks, logLines);
        this.trials = new Trials(registry, background, chooser, cpu, judge, log, clocks);
    }

    @Override
    public List<Tensor> route(Job job, List<Tensor> inputs, Call call) {
        while (true) {
            Choice recalled = chooser.recall(job.program());
            Choice choice = recalled != null ? recalled : chooser.choose(job.program());
            boolean offloads = choice.verdict().decisive().wins();
            List<Tensor> outputs = offloads ? onDevice(choice, job, inputs, call) : onCpu(choice, job, inputs, call);
            if (outputs != null) {
                if (choice.skipsDeoptedDevice()) {
                    dispatches.ledger().countSkip();
                }
                if (recalled == null && recurs(choice, job)) {
                    trials.consider(choice.verdict(), job, inputs, offloads ? List.of() : outputs);
                }
                return outputs;
            }
            chooser.forget(job.program());
            call.checkpoint();
        }
    }

    /** A program that has run only once or twice is not worth a trial. */
    private static boolean recurs(Choice choice, Job job) {
        Track track = choice.track();
        return track != null
                && track.estimate(job.program().work())
                        .filter(estimate -> estimate.samples() >= Policy.MIN_SAMPLES)
                        .isPresent();
    }

    /** Returns null if the choice has been overtaken, by a swap or by a failure of another call. */
    private @Nullable List<Tensor> onDevice(Choice choice, Job job, List<Tensor> inputs, Call call) {
        Generation device = registry.tryLease(choice.leg().site());
        if (device == null) {
            return null;
        }
        try {
            boolean overtaken =
                    device.number() != choice.leg().generation() || device.isLost() || Judge.isBarred(device, job);
            return overtaken ? null : new Offload(this, device, choice, job, inputs, call).run();
        } finally {
            device.release();
        }
    }

    private List<Tensor> onCpu(Choice choice, Job job, List<Tensor> inputs, Call call) {
        return cpu.leased(call, site -> {
            Leg leg = choice.legOn(site);
            Track track = choice.track();
            if (track == null && !dispatches.isObserved()) {
                List<Tensor> outputs = site.run(job, inputs, call);
                call.answered(leg);
                count(dispatches.ledger().executed(leg, 0, 0, 0));
                return outputs;
            }
            Attempt attempt =
                    dispatches.attempt(site, job, call, clocks.nanos()).run(inputs);
            if (track != null) {
                track.record(attempt.nanos(), job.program().work());
            }
            return accept(attempt, call, leg);
        });
    }

    List<Tensor> accept(Attempt attempt, Call call, Leg leg) {
        count(attempt.enter(dispatches.ledger(), leg));
        return dispatches.accept(attempt, call, leg);
    }

    private void count(long sequence) {
        if ((sequence & LOOK_AGAIN) == LOOK_AGAIN) {
            chooser.lookForDevicesAgain();
        }
    }
}
