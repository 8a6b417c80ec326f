package dev.tensite.auto.profile;

import dev.tensite.CancelledException;
import dev.tensite.Tensor;
import dev.tensite.core.evidence.Estimate;
import dev.tensite.core.evidence.StructureKey;
import dev.tensite.core.sites.Generation;
import dev.tensite.core.sites.Job;
import dev.tensite.core.sites.Owner;
import dev.tensite.core.sites.SiteRegistry;
import dev.tensite.core.trace.WeightScope;
import dev.tensite.site.PrepareOptions;
import dev.tensite.site.SiteCard;
import dev.tensite.site.SiteException;
import dev.tensite.site.WarmUp;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.DoubleConsumer;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

/** Measures one site's profile, within bounds of time and memory. */
public final class Profiler {
    /** The most that one exercise may take on a site, beside its input of up to 16 MiB. */
    private static final PrepareOptions BOUNDS = PrepareOptions.defaults().withMaxCallBytes(128L << 20);

    private static final Duration WARMING = Duration.ofSeconds(30);
    private static final int MAX_PROGRAMS = 1024;

    private final SiteRegistry registry;
    private final Generation site;
    private final Duration time;
    private final LongSupplier clock;
    private final InstantSource wall;
    private final List<Profile.Sample> samples = new ArrayList<>();
    private final Map<String, Profile.Measured> programs = new LinkedHashMap<>();

    /** The caller holds a lease on the site. */
    public Profiler(SiteRegistry registry, Generation site, Duration time, LongSupplier clock, InstantSource wall) {
        this.registry = registry;
        this.site = site;
        this.time = time;
        this.clock = clock;
        this.wall = wall;
    }

    private Stopwatch stopwatch() {
        return new Stopwatch(site, time, registry.dispatches().deviceDeadlineNanos(), clock);
    }

    /** Waits for the site to warm up, and takes the samples that fit in its time. */
    public void sample(DoubleConsumer progress) {
        warm();
        Stopwatch stopwatch = stopwatch();
        List<Exercise> exercises = Exercise.all();
        Duration slice = stopwatch.remaining().dividedBy(4L * exercises.size());
        Map<Kind, Duration> lastRun = new EnumMap<>(Kind.class);
        for (int i = 0; i < exercises.size(); i++) {
            Exercise exercise = exercises.get(i);
            // Four runs of the next size must leave time for the other kinds.
            Duration needed =
                    lastRun.getOrDefault(exercise.kind(), Duration.ZERO).multipliedBy(2L * 4 * Exercise.GROWTH);
            Duration before = stopwatch.remaining();
            if (needed.compareTo(before) < 0) {
                int runs = take(exercise, stopwatch, slice);
                lastRun.put(exercise.kind(), before.minus(stopwatch.remaining()).dividedBy(runs + 1L));
            }
            progress.accept((i + 1.0) / exercises.size());
        }
        if (samples.isEmpty()) {
            throw new SiteException("site \"" + site.name() + "\" completed no sample in " + time.toMillis()
                    + " ms; it declined them all or needs more time");
        }
    }

    private void warm() {
        WarmUp warmUp = site.executor().capability(WarmUp.class).orElse(null);
        if (warmUp == null) {
            return;
        }
        // A site warms only the kernels that prepared programs have asked for.
        Stopwatch stopwatch = stopwatch();
        for (Exercise exercise : Exercise.all()) {
            Job job = jobOf(exercise, exercise.input());
            try {
                stopwatch.prepare(job);
            } finally {
                job.holds().release();
            }
        }
        try {
            if (!warmUp.awaitWarm(WARMING)) {
                throw new SiteException("site \"" + site.name() + "\" was not at full speed after "
                        + WARMING.toSeconds() + " s, so its times would mislead; try on a quieter machine");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancelledException("profiling was interrupted", e);
        }
    }

    /** The caller holds the job, whose weights go with it. */
    private Job jobOf(Exercise exercise, Tensor input) {
        WeightScope scope = new WeightScope("profile");
        Owner owner = new Owner(() -> registry.release(scope));
        Job job = new Job(exercise.program(scope, input.type()), BOUNDS, registry, owner, scope.name(), site.name());
        owner.holds().release();
        return job;
    }

    /** Returns how many runs the sample has. */
    private int take(Exercise exercise, Stopwatch stopwatch, Duration slice) {
        Tensor input = exercise.input();
        Job job = jobOf(exercise, input);
        try {
            Estimate estimate = stopwatch.time(job, List.of(input), slice).orElse(null);
            if (estimate == null) {
                return 0;
            }
            samples.add(new Profile.Sample(
                    exercise.kind(),
                    exercise.size(job.program()),
                    Math.round(estimate.nanos()),
                    Math.round(estimate.noise()),
                    estimate.samples()));
            return estimate.samples();
        } finally {
            job.holds().release();
        }
    }

    /** Starts the time for a model, and returns what to do with each of its programs. */
    public BiConsumer<Job, List<Tensor>> programTimer() {
        Stopwatch stopwatch = stopwatch();
        Set<StructureKey> seen = new HashSet<>();
        return (job, inputs) -> {
            StructureKey key = StructureKey.of(job.program());
            if (seen.size() < MAX_PROGRAMS && seen.add(key)) {
                stopwatch
                        .time(job, inputs, stopwatch.remaining().dividedBy(8))
                        .map(estimate -> new Profile.Measured(
                                key.toString(),
                                job.program().work(),
                                Math.round(estimate.nanos()),
                                Math.round(estimate.noise()),
                                estimate.samples(),
                                wall.instant().toString()))
                        .ifPresent(measured -> programs.put(measured.key(), measured));
            }
        };
    }

    /** The programs that were measured just now. */
    public List<Profile.Measured> programs() {
        return List.copyOf(programs.values());
    }

    /** The profile, which inherits the programs of an earlier one as far as they still apply. */
    public Profile finish(Optional<Profile> earlier) {
        SiteCard card = site.card();
        Instant now = wall.instant();
        Stream<Profile.Measured> inherited = earlier
                .filter(profile -> profile.identity().equals(card.device())
                        && profile.provenance().revision().equals(card.revision())
                        && site.swappedInAt().filter(profile.time()::isBefore).isEmpty())
                .stream()
                .flatMap(profile -> profile.programs().stream())
                .filter(program -> !programs.containsKey(program.key()) && Profile.isFresh(program.measuredAt(), now));
        List<Profile.Measured> all = Stream.concat(programs().stream(), inherited)
                .limit(MAX_PROGRAMS)
                .toList();
        return Profile.of(card, now, Machine.context(site), samples, all);
    }
}
