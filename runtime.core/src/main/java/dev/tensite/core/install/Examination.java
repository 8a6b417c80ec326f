package dev.tensite.core.install;

import dev.tensite.Health;
import dev.tensite.SiteStatus;
import dev.tensite.Tensor;
import dev.tensite.UnsupportedException;
import dev.tensite.admin.Installation;
import dev.tensite.admin.RefusedException;
import dev.tensite.core.reference.Interpreter;
import dev.tensite.core.sites.Call;
import dev.tensite.core.sites.Generation;
import dev.tensite.core.sites.Job;
import dev.tensite.core.sites.Router;
import dev.tensite.core.sites.SiteCheck;
import dev.tensite.core.sites.SiteRegistry;
import dev.tensite.core.trace.Trace;
import dev.tensite.core.trace.WeightScope;
import dev.tensite.program.Program;
import dev.tensite.site.CallContext;
import dev.tensite.site.PrepareOptions;
import dev.tensite.site.WarmUp;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Readies a staged generation to serve, and refuses it if it would serve badly. It runs under a supervisor. */
final class Examination {
    private static final Duration WARM_UP_PATIENCE = Duration.ofMinutes(2);
    private static final int MAX_LISTED = 3;

    private final SiteRegistry registry;
    private final Generation candidate;
    private final Optional<Generation> old;
    private final Steps steps;
    private final Pace pace;
    private final String site;

    Examination(SiteRegistry registry, Generation candidate, Steps steps) {
        this.registry = registry;
        this.candidate = candidate;
        this.old = registry.serving(candidate.name());
        this.steps = steps;
        this.pace = new Pace(registry);
        this.site = "site \"" + candidate.name() + "\"";
    }

    /** Makes every check, with the given share of the table's cases. */
    Installation.Site conduct(SiteCheck table, int percent, Supervisor supervisor) throws InterruptedException {
        Optional<SiteStatus> previous = old.flatMap(Examination::statusOf);
        if (isHarmlesslyAbsent()) {
            return Findings.OfSite.unchecked(candidate.status(), previous);
        }
        lease();
        try {
            int prepared = prepareProgramsInUse();
            // Warm first, since the kernels to check are those that will serve.
            warm();
            Optional<Router> router = candidate.executor().capability(Router.class);
            SiteCheck.Outcome outcome = router.isPresent() ? probe(router.get()) : holdWarmTo(table, percent);
            List<Installation.Comparison> comparisons = new Replay(registry, candidate, steps, supervisor).compare();
            if (outcome.passed() == 0 && comparisons.isEmpty()) {
                throw new RefusedException(site + " declined every case, so none of its answers could be checked");
            }
            requireReady();
            return new Findings.OfSite(
                    candidate.status(),
                    previous,
                    outcome.passed(),
                    outcome.declined().size(),
                    prepared,
                    comparisons);
        } finally {
            candidate.release();
        }
    }

    /** Prepares and warms what has come into use while the candidate waited. */
    void catchUp() throws InterruptedException {
        if (isHarmlesslyAbsent()) {
            return;
        }
        lease();
        try {
            int _ = prepareProgramsInUse();
            warm();
        } finally {
            candidate.release();
        }
    }

    /** A site with nothing to run on cannot be checked. It may be installed unless it would displace one that works. */
    private boolean isHarmlesslyAbsent() {
        steps.begin("asking " + site + " for its health");
        boolean oldWorks = old.flatMap(Examination::statusOf)
                .filter(last -> last.health().isReady())
                .isPresent();
        if (candidate.health().isAbsent() && !oldWorks) {
            return true;
        }
        requireReady();
        return false;
    }

    /** Empty for a site that is too broken to describe itself, which is a reason to replace it. */
    static Optional<SiteStatus> statusOf(Generation generation) {
        try {
            return Optional.of(generation.status());
        } catch (RuntimeException | LinkageError _) {
            return Optional.empty();
        }
    }

    private void lease() {
        if (!candidate.lease()) {
            throw new RefusedException(site + " was unregistered before it could serve");
        }
    }

    private void requireReady() {
        Health health = candidate.health();
        if (!health.isReady()) {
            throw new RefusedException(site + " is " + health);
        }
    }

    private void warm() throws InterruptedException {
        steps.begin("warming " + site, WARM_UP_PATIENCE);
        // Where this JVM cannot warm the old kernels either, nothing is lost.
        if (!isWarm(candidate, WARM_UP_PATIENCE) && old.isPresent() && isWarm(old.get(), Duration.ZERO)) {
            throw new RefusedException(site + " did not warm up, and would be slower than the generation that serves");
        }
    }

    private static boolean isWarm(Generation generation, Duration patience) throws InterruptedException {
        Optional<WarmUp> warmUp = generation.executor().capability(WarmUp.class);
        return warmUp.isEmpty() || warmUp.get().awaitWarm(patience);
    }

    /**
     * A router has no kernels, and the table's programs would end up in the history and the deopts of other sites. One
     * program shows that it routes, even if there are no recent calls to try.
     */
    private SiteCheck.Outcome probe(Router router) {
        steps.begin("routing a program through " + site);
        Tensor input = Tensor.of(new float[] {1, -2, 3});
        Program program = Trace.program(
                new WeightScope("check"),
                List.of(input.type()),
                (_, inputs) -> List.of(inputs.getFirst().add(inputs.getFirst())));
        Job job = new Job(program, PrepareOptions.defaults(), registry);
        try {
            List<Tensor> expected = Interpreter.run(program, List.of(input), CallContext.unobserved());
            if (!expected.equals(router.route(job, List.of(input), new Call(null, null)))) {
                throw new RefusedException(site + " disagrees with the reference interpreter on a sum");
            }
            return new SiteCheck.Outcome(1, List.of(), List.of());
        } finally {
            job.holds().release();
        }
    }

    /** A site may begin to warm a kernel only when a case asks for it, so one that warms up gets the table twice. */
    private SiteCheck.Outcome holdWarmTo(SiteCheck table, int percent) throws InterruptedException {
        if (candidate.executor().capability(WarmUp.class).isPresent()) {
            table.exercise(candidate.executor(), cases(percent));
            warm();
        }
        return holdTo(table, percent);
    }

    /** Each generation draws other cases, so that repeated installations cover the table between them. */
    private Predicate<String> cases(int percent) {
        SplittableRandom draws = new SplittableRandom(candidate.number());
        return name -> {
            pace.rest();
            steps.begin("case \"" + name + "\" on " + site);
            return draws.nextInt(100) < percent;
        };
    }

    private SiteCheck.Outcome holdTo(SiteCheck table, int percent) {
        SiteCheck.Outcome outcome = table.check(candidate.executor(), cases(percent));
        List<String> failed = outcome.failed();
        if (!failed.isEmpty()) {
            throw new RefusedException(site + " disagrees with the reference interpreter in " + failed.size() + " of "
                    + (failed.size() + outcome.passed()) + " cases: "
                    + failed.stream().limit(MAX_LISTED).collect(Collectors.joining("; ")));
        }
        return outcome;
    }

    private int prepareProgramsInUse() {
        int prepared = 0;
        for (Job job : old.map(Generation::jobs).orElse(List.of())) {
            steps.begin("preparing a program in use on " + site);
            if (job.holds().acquire()) {
                try {
                    candidate.prepare(job);
                    prepared++;
                } catch (UnsupportedException declined) {
                    requireOptional(job, candidate, declined);
                } finally {
                    job.holds().release();
                }
            }
        }
        return prepared;
    }

    /** A device may decline what the auto site would then give to the CPU, but not what a model needs it for. */
    static void requireOptional(Job job, Generation candidate, UnsupportedException declined) {
        if (candidate.name().equals(job.site()) || candidate.name().equals(SiteRegistry.CPU)) {
            throw new RefusedException("model \"" + job.model() + "\" would stop working: " + declined.getMessage()
                    + "; close the model first");
        }
    }
}
