package dev.tensite.core.install;

import dev.tensite.Health;
import dev.tensite.SiteStatus;
import dev.tensite.UnsupportedException;
import dev.tensite.admin.Installation;
import dev.tensite.admin.RefusedException;
import dev.tensite.core.sites.Generation;
import dev.tensite.core.sites.Job;
import dev.tensite.core.sites.SiteCheck;
import dev.tensite.core.sites.SiteRegistry;
import dev.tensite.site.WarmUp;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Readies a staged generation to serve, and refuses it if it would serve badly. It runs under a supervisor. */
final class Examination {
    private static final Duration WARM_UP_PATIENCE = Duration.ofMinutes(2);
    private static final int MAX_LISTED = 3;

    private final SiteRegistry registry;
    private final Generation candidate;
    private final Optional<Generation> old;
    private final Steps steps;
    private final String site;

    Examination(SiteRegistry registry, Generation candidate, Steps steps) {
        this.registry = registry;
        this.candidate = candidate;
        this.old = registry.serving(candidate.name());
        this.steps = steps;
        this.site = "site \"" + candidate.name() + "\"";
    }

    /** Makes every check. */
    Installation.Site conduct(SiteCheck table, Supervisor supervisor) throws InterruptedException {
        Optional<SiteStatus> previous = old.flatMap(Examination::statusOf);
        steps.begin("asking " + site + " for its health");
        Health health = candidate.health();
        if (health.isAbsent() && previous.filter(last -> last.health().isReady()).isEmpty()) {
            return Findings.OfSite.unchecked(candidate.status(), previous);
        }
        requireReady();
        lease();
        try {
            // Warm first, since the kernels to check are those that will serve.
            warm();
            SiteCheck.Outcome outcome = holdTo(table);
            int prepared = prepareProgramsInUse();
            warm();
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
        steps.begin("asking " + site + " for its health");
        if (candidate.health().isAbsent()
                && old.flatMap(Examination::statusOf)
                        .filter(last -> last.health().isReady())
                        .isEmpty()) {
            return;
        }
        requireReady();
        lease();
        try {
            int _ = prepareProgramsInUse();
            warm();
        } finally {
            candidate.release();
        }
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

    private SiteCheck.Outcome holdTo(SiteCheck table) {
        SiteCheck.Outcome outcome = table.check(candidate.executor(), name -> {
            steps.begin("case \"" + name + "\" on " + site);
            return true;
        });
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
