package dev.tensite.core.install;

import dev.tensite.CancelledException;
import dev.tensite.ElementType;
import dev.tensite.LimitExceededException;
import dev.tensite.Tensor;
import dev.tensite.UnsupportedException;
import dev.tensite.admin.Installation;
import dev.tensite.admin.RefusedException;
import dev.tensite.core.evidence.Agreement;
import dev.tensite.core.reference.Interpreter;
import dev.tensite.core.rewrite.Lowering;
import dev.tensite.core.sites.Call;
import dev.tensite.core.sites.Generation;
import dev.tensite.core.sites.Job;
import dev.tensite.core.sites.RecentInputs;
import dev.tensite.core.sites.Router;
import dev.tensite.core.sites.SiteRegistry;
import dev.tensite.program.Operation;
import dev.tensite.program.Program;
import dev.tensite.site.CallContext;
import dev.tensite.site.SiteOutOfMemoryException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/**
 * Compares a candidate with what serves now, on recent real inputs. The runs also warm the code between its kernels.
 * Where the two disagree the reference interpreter decides, because the old generation may be the one that is wrong.
 */
final class Replay {
    /** After this long, the remaining, older samples are left out. */
    private static final Duration BUDGET = Duration.ofSeconds(10);

    /** How long one sample is repeated while the candidate is still the slower. */
    private static final Duration SETTLING = Duration.ofSeconds(1);

    private static final int TIMED_RUNS = 3;
    private static final int MAX_RUNS = 200;
    private static final double NEARLY_AS_FAST = 1.25;

    private record Run(List<Tensor> outputs, long nanos) {
        static Run of(Supplier<List<Tensor>> work) {
            long start = System.nanoTime();
            List<Tensor> outputs = work.get();
            return new Run(outputs, System.nanoTime() - start);
        }
    }

    /** Someone's answer to a sample, and its usual time. */
    private record Answer(String source, List<Tensor> outputs, long nanos) {}

    private final SiteRegistry registry;
    private final Generation candidate;
    private final Steps steps;
    private final Supervisor supervisor;
    private final Set<Generation> failed = new HashSet<>();

    Replay(SiteRegistry registry, Generation candidate, Steps steps, Supervisor supervisor) {
        this.registry = registry;
        this.candidate = candidate;
        this.steps = steps;
        this.supervisor = supervisor;
    }

    List<Installation.Comparison> compare() {
        List<Installation.Comparison> comparisons = new ArrayList<>();
        long start = System.nanoTime();
        for (RecentInputs.Sample sample : registry.recentInputs().list()) {
            Job job = sample.job();
            boolean mayComeHere =
                    job.site().equals(SiteRegistry.AUTO) || job.site().equals(candidate.name());
            if (mayComeHere
                    && System.nanoTime() - start < BUDGET.toNanos()
                    && job.holds().acquire()) {
                try {
                    compare(sample).ifPresent(comparisons::add);
                } finally {
                    job.holds().release();
                }
            }
        }
        return List.copyOf(comparisons);
    }

    private Optional<Installation.Comparison> compare(RecentInputs.Sample sample) {
        String program = sample.job().model() + " "
                + sample.inputs().stream().map(input -> input.type().toString()).collect(Collectors.joining(" "));
        Optional<Answer> served = servedAnswer(sample);
        Optional<Answer> actual = candidateAnswer(sample, program, served.map(Answer::nanos));
        if (actual.isEmpty()) {
            return Optional.empty();
        }
        List<Tensor> outputs = actual.get().outputs();
        Optional<Answer> baseline = served.filter(
                        answer -> difference(sample, answer, outputs).isEmpty())
                .or(() -> referenceAnswer(sample))
                .or(() -> served);
        return baseline.map(expected -> {
            difference(sample, expected, outputs).ifPresent(difference -> {
                throw new RefusedException("site \"" + candidate.name() + "\" disagrees with " + expected.source()
                        + " on a recent call of " + program + ": " + difference);
            });
            return new Findings.OfSample(
                    program,
                    expected.source(),
                    error(expected.outputs(), outputs),
                    Duration.ofNanos(actual.get().nanos()),
                    Duration.ofNanos(expected.nanos()));
        });
    }

    private static Optional<String> difference(RecentInputs.Sample sample, Answer expected, List<Tensor> actual) {
        return Agreement.difference(sample.job().program(), expected.outputs(), actual);
    }

    /** Empty if the candidate declines a program that it need not run. */
    private Optional<Answer> candidateAnswer(RecentInputs.Sample sample, String program, Optional<Long> usualNanos) {
        String step = "running " + program + " on site \"" + candidate.name() + "\"";
        Supplier<List<Tensor>> work = () -> {
            steps.begin(step);
            return candidate.run(sample.job(), sample.inputs(), CallContext.unobserved());
        };
        steps.begin(step);
        Optional<Router> router = candidate.executor().capability(Router.class);
        try {
            if (router.isPresent()) {
                // Models reach a router by another way than the table does. One run, since it counts as a call.
                Run run = Run.of(() -> router.get().route(sample.job(), sample.inputs(), new Call(null, null)));
                return Optional.of(new Answer("the candidate", run.outputs(), run.nanos()));
            }
            return Optional.of(timed("the candidate", work, usualNanos.orElse(Long.MAX_VALUE)));
        } catch (UnsupportedException declined) {
            Examination.requireOptional(sample.job(), candidate, declined);
            return Optional.empty();
        } catch (SiteOutOfMemoryException | LimitExceededException tooLarge) {
            if (wasPreparedOnOld(sample.job())) {
                throw tooLarge;
            }
            return Optional.empty();
        }
    }

    private boolean wasPreparedOnOld(Job job) {
        return registry.serving(candidate.name())
                .filter(old -> old.isPrepared(job))
                .isPresent();
    }

    /** The old generation's answer if it has been running this program soundly, and otherwise the CPU's. */
    private Optional<Answer> servedAnswer(RecentInputs.Sample sample) {
        return registry.serving(candidate.name())
                .filter(_ -> wasPreparedOnOld(sample.job()))
                .flatMap(old -> answerOf(old, sample))
                .or(() -> registry.serving(SiteRegistry.CPU).flatMap(cpu -> answerOf(cpu, sample)));
    }

    /** Supervised by itself: a generation that hangs or fails must not keep its replacement out. */
    private Optional<Answer> answerOf(Generation generation, RecentInputs.Sample sample) {
        long fingerprint = sample.job().program().fingerprint();
        if (failed.contains(generation) || generation.deopts().find(fingerprint).isPresent()) {
            return Optional.empty();
        }
        String source = generation.name() + " generation " + generation.number();
        steps.begin("running a recent call on " + source, steps.limit());
        try {
            return Optional.of(supervisor.run(steps.limit(), _ -> runOn(generation, source, sample)));
        } catch (RefusedException _) {
            failed.add(generation);
            return Optional.empty();
        }
    }

    /** Takes its own holds, since it may outlive the comparison. */
    private static Answer runOn(Generation generation, String source, RecentInputs.Sample sample) {
        Job job = sample.job();
        if (!job.holds().acquire()) {
            throw new RefusedException("the model was closed");
        }
        boolean leased = generation.lease();
        try {
            if (!leased) {
                throw new RefusedException(source + " has left");
            }
            generation.requireReady();
            return timed(source, () -> generation.run(job, sample.inputs(), CallContext.unobserved()), Long.MAX_VALUE);
        } finally {
            if (leased) {
                generation.release();
            }
            job.holds().release();
        }
    }

    /** Empty if the interpreter takes too long. */
    private Optional<Answer> referenceAnswer(RecentInputs.Sample sample) {
        steps.begin("running a recent call on the reference interpreter", steps.limit());
        Program primitives = Lowering.lower(sample.job().program(), Operation.PRIMITIVES);
        try {
            Run run = Run.of(() -> Interpreter.run(primitives, sample.inputs(), new Call(steps.limit(), null)));
            return Optional.of(new Answer("the reference interpreter", run.outputs(), run.nanos()));
        } catch (CancelledException _) {
            return Optional.empty();
        }
    }

    /** Repeats work until the median of its last runs is near a goal, or for a bounded time. */
    private static Answer timed(String source, Supplier<List<Tensor>> work, long goalNanos) {
        long start = System.nanoTime();
        long[] recent = new long[TIMED_RUNS];
        for (int runs = 1; ; runs++) {
            Run run = Run.of(work);
            recent[runs % TIMED_RUNS] = run.nanos();
            long median = runs < TIMED_RUNS
                    ? run.nanos()
                    : LongStream.of(recent).sorted().toArray()[TIMED_RUNS / 2];
            boolean settled = runs >= TIMED_RUNS && median <= NEARLY_AS_FAST * goalNanos;
            // The first run may have included preparing, so it is never the only one.
            boolean spent = runs == MAX_RUNS || (runs > 1 && System.nanoTime() - start > SETTLING.toNanos());
            if (settled || spent) {
                return new Answer(source, run.outputs(), median);
            }
        }
    }

    private static double error(List<Tensor> expected, List<Tensor> actual) {
        double worst = 0;
        for (int output = 0; output < expected.size(); output++) {
            if (!expected.get(output).equals(actual.get(output))) {
                worst = Math.max(worst, error(expected.get(output), actual.get(output)));
            }
        }
        return worst;
    }

    private static double error(Tensor expected, Tensor actual) {
        double[] wanted = expected.cast(ElementType.FLOAT64).toDoubleArray();
        double[] got = actual.cast(ElementType.FLOAT64).toDoubleArray();
        double difference = 0;
        double magnitude = 0;
        for (int i = 0; i < wanted.length; i++) {
            if (Double.isFinite(wanted[i]) && Double.isFinite(got[i])) {
                difference = Math.max(difference, Math.abs(got[i] - wanted[i]));
                magnitude = Math.max(magnitude, Math.max(Math.abs(wanted[i]), Math.abs(got[i])));
            }
        }
        return difference == 0 ? 0 : difference / magnitude;
    }
}
