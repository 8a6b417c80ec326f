package dev.tensite.auto.route;

import dev.tensite.BadRequestException;
import dev.tensite.CancelledException;
import dev.tensite.ElementType;
import dev.tensite.TensiteException;
import dev.tensite.Tensor;
import dev.tensite.auto.policy.Decision;
import dev.tensite.auto.policy.Failure;
import dev.tensite.auto.policy.Patience;
import dev.tensite.auto.policy.Policy;
import dev.tensite.auto.policy.Rules;
import dev.tensite.auto.policy.Verdict;
import dev.tensite.core.evidence.Track;
import dev.tensite.core.sites.Attempt;
import dev.tensite.core.sites.Call;
import dev.tensite.core.sites.Generation;
import dev.tensite.core.sites.Job;
import dev.tensite.site.SiteException;
import dev.tensite.site.SiteOutOfMemoryException;
import dev.tensite.site.TrimMemory;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One call's way through a device: attempts, reduced precision, verification and, if all that fails, the CPU. */
final class Offload {
    /** Other calls get this long, times the attempts so far, to end and free their memory. */
    private static final long PAUSE_NANOS = Duration.ofMillis(2).toNanos();

    private final Engine engine;
    private final Rules rules;
    private final Generation device;
    private final Choice choice;
    private final Job job;
    private final List<Tensor> inputs;
    private final Call call;

    /** The CPU's result, once something has needed it. */
    private @Nullable Attempt onCpu;

    /** The caller holds the job and a lease on the device. */
    Offload(Engine engine, Generation device, Choice choice, Job job, List<Tensor> inputs, Call call) {
        this.engine = engine;
        this.rules = engine.chooser.rules();
        this.device = device;
        this.choice = choice;
        this.job = job;
        this.inputs = inputs;
        this.call = call;
    }

    /** The CPU failed while it was asked for a comparison. That says nothing against the device. */
    private static final class CpuFailed extends RuntimeException {
        private static final long serialVersionUID = 1L;
        final TensiteException error;

        CpuFailed(TensiteException error) {
            super(error);
            this.error = error;
        }
    }

    List<Tensor> run() {
        Attempt answer;
        try {
            answer = choice.verdict().decisive().verdict() == Decision.REDUCED_PRECISION
                    ? halved(new SiteOutOfMemoryException(choice.leg().reason()))
                    : withRetries();
        } catch (CpuFailed e) {
            throw e.error;
        } catch (TensiteException e) {
            if (Failure.isCallers(e)) {
                throw e;
            }
            return fallBack(e);
        }
        Track track = Objects.requireNonNull(choice.track());
        if (onCpu == null) {
            engine.trials.sample(answer, job, track, inputs);
        }
        engine.dispatches.ledger().countSuccess();
        if (!answer.job().equals(job)) {
            return engine.accept(
                    answer, call, device.leg(Decision.REDUCED_PRECISION.name(), Policy.halved(device.name())));
        }
        track.record(answer.nanos(), job.program().work());
        if ((double) answer.nanos() > choice.verdict().runnerUpNanos()) {
            engine.chooser.forget(job.program());
        }
        return engine.accept(answer, call, choice.legOn(device));
    }

    private Attempt withRetries() {
        for (int attempts = 1; ; attempts++) {
            try {
                return verified(job);
            } catch (SiteOutOfMemoryException e) {
                boolean last = attempts >= rules.attempts();
                if (last && !rules.reducePrecision()) {
                    throw e;
                }
                makeRoom(attempts);
                if (last) {
                    Attempt answer = halved(e);
                    engine.judge.cool(device, job, true);
                    engine.log.note(device.name(), e, "it computes in float16 instead");
                    return answer;
                }
            }
        }
    }

    private void makeRoom(int attempts) {
        if (rules.memoryCleanup()) {
            device.executor()
                    .capability(TrimMemory.class)
                    .ifPresent(memory -> device.lanes()
                            .run(job.holds(), memory::trimMemory, call, deadlineNanos(), patienceNanos()));
        }
        engine.clocks.pause().accept(PAUSE_NANOS * attempts);
        call.checkpoint();
    }

    /** Whatever goes wrong in reduced precision is held against that program, and the call's failure stays the same. */
    private Attempt halved(SiteOutOfMemoryException cause) {
        Job variant;
        try {
            variant = job.halved();
        } catch (RuntimeException e) {
            cause.addSuppressed(e);
            throw cause;
        }
        if (Judge.isBarred(device, variant)
                || device.marks().declined(variant.program()).isPresent()) {
            throw cause;
        }
        try {
            return verified(variant);
        } catch (TensiteException e) {
            if (Failure.isCallers(e) || Failure.of(e) == Failure.DEVICE_LOST) {
                throw e;
            }
            engine.judge.blame(device, variant, e);
            cause.addSuppressed(e);
            throw cause;
        }
    }

    /** Each call compares for itself until one has agreed, so concurrent first calls let nothing slip through. */
    private Attempt verified(Job variant) {
        Attempt attempt = engine.dispatches
                .attempt(device, variant, call, engine.clocks.nanos())
                .runGuarded(inputs, deadlineNanos(), patienceNanos());
        if (rules.verifyAlways()
                || !device.marks().isVerified(variant.owner().token(), variant.program())
                || Judge.isBarred(device, variant)
                || (!variant.equals(job) && attempt.outputs().stream().anyMatch(Offload::mayHaveOverflowed))) {
            engine.judge.compare(device, variant, inputs, reference().outputs(), attempt.outputs());
        }
        return attempt;
    }

    /** Float16 ends at 65,504, which other inputs than the verified ones may pass. */
    private static boolean mayHaveOverflowed(Tensor output) {
        if (output.type().elementType() == ElementType.FLOAT32) {
            for (float value : output.toFloatArray()) {
                if (!Float.isFinite(value)) {
                    return true;
                }
            }
        }
        return false;
    }

    private Attempt reference() {
        try {
            return cpuResult();
        } catch (TensiteException e) {
            throw new CpuFailed(e);
        }
    }

    private Attempt cpuResult() {
        if (onCpu == null) {
            onCpu = engine.cpu.measure(job, inputs, call);
        }
        return onCpu;
    }

    private long deadlineNanos() {
        return engine.dispatches.deviceDeadlineNanos();
    }

    /** A device that is not physical takes real time that has nothing to do with its figures. */
    private long patienceNanos() {
        Verdict verdict = choice.verdict();
        return rules.gpuToCpu() && device.card().device().isPhysical()
                ? Patience.nanos(
                        verdict.cpu().orElseThrow().nanos(), verdict.decisive().nanos(), call.remaining())
                : Patience.ENDLESS;
    }

    private List<Tensor> fallBack(TensiteException error) {
        Failure failure = Failure.of(error);
        if (failure == Failure.DEVICE_LATE) {
            Objects.requireNonNull(choice.track())
                    .record(patienceNanos(), job.program().work());
        }
        if (!rules.gpuToCpu() && failure.isError() && !device.isRetired()) {
            charge(error, "the caller gets the error");
            throw error;
        }
        Attempt answer;
        try {
            answer = cpuResult();
        } catch (BadRequestException e) {
            // The device only failed to say so.
            e.addSuppressed(error);
            throw e;
        } catch (TensiteException e) {
            charge(error, "the CPU gave no answer either");
            throw both(error, e);
        }
        charge(error, "the CPU answers instead");
        Decision decision = failure == Failure.UNSUPPORTED ? Decision.UNSUPPORTED : Decision.FALLBACK;
        String reason = device.name() + " gave no result (" + failure.key() + "): " + error.getMessage();
        return engine.accept(answer, call, answer.site().leg(decision.name(), reason));
    }

    private void charge(TensiteException error, String outcome) {
        engine.judge.blame(device, job, error);
        engine.dispatches.fellBack(device, job, Failure.of(error).key());
        engine.log.note(device.name(), error, outcome);
    }

    private TensiteException both(TensiteException onDevice, TensiteException then) {
        String message =
                device.name() + " failed: " + onDevice.getMessage() + "; then on the CPU: " + then.getMessage();
        TensiteException both = then instanceof CancelledException
                ? new CancelledException(message, then)
                : new SiteException(message, then);
        both.addSuppressed(onDevice);
        return both;
    }
}
