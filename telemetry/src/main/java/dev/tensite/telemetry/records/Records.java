package dev.tensite.telemetry.records;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tensite.core.sites.Generation;
import dev.tensite.core.sites.Job;
import dev.tensite.core.sites.KernelObserver;
import dev.tensite.core.sites.Leg;
import dev.tensite.core.sites.SiteRegistry;
import dev.tensite.program.Node;
import dev.tensite.program.Program;
import dev.tensite.telemetry.records.Keys.Candidate;
import dev.tensite.telemetry.records.Keys.Dispatch;
import dev.tensite.telemetry.records.Keys.Event;
import dev.tensite.telemetry.records.Keys.Hardware;
import dev.tensite.telemetry.records.Keys.Implementation;
import dev.tensite.telemetry.records.Keys.Miss;
import dev.tensite.telemetry.records.Keys.Structure;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The records since a reset. Thread-safe.
 *
 * <p>A site slows down when it reports each kernel. But a prepared program runs the same kernels call after call, so
 * they are looked at once in a while, and the calls between are only counted.
 */
public final class Records {
    /** The bound on the keys of all tallies together, and so on the lines of a flush. */
    public static final int MAX_LINES = 100_000;

    private static final int CALLS_PER_LOOK = 1024;

    /** Jobs whose kernels are remembered. One that is forgotten is looked at again, and loses no count. */
    private static final int MAX_JOBS = 16_384;

    /** Sites that one job is remembered on. */
    private static final int MAX_SITES = 4;

    private static final int SLOTS = 1024;

    /** Where runs are counted: in a tally or, when there was no room for one, as so many dropped events each. */
    private record Counter(@Nullable Tally tally, long events) {}

    /** What the last look at a job on one generation found. */
    private static final class Seen {
        final WeakReference<Job> job;
        final long generation;
        final Counter kernels;

        /** The misses of the sites that declined the job, from the first call that they made come here. */
        volatile @Nullable Counter declined;

        Seen(Job job, long generation, Counter kernels) {
            this.job = new WeakReference<>(job);
            this.generation = generation;
            this.kernels = kernels;
        }
    }

    private final SiteRegistry registry;
    private final Cache<Job, List<Seen>> seen = Caffeine.newBuilder()
            .executor(Runnable::run)
            .weakKeys()
            .maximumSize(MAX_JOBS)
            .build();

    /** In front of that cache, which does bookkeeping on every read: the entry last used in each slot. */
    private final AtomicReferenceArray<@Nullable Seen> recent = new AtomicReferenceArray<>(SLOTS);

    /** By the events of one run, each with how often it occurs there. */
    private final Map<Map<Event, Integer>, Tally> tallies = new LinkedHashMap<>();

    private final LongAdder dropped = new LongAdder();
    private int room;

    public Records(SiteRegistry registry, int maxLines) {
        this.registry = registry;
        this.room = maxLines;
    }

    /** Who should hear the kernels of the coming run, if they need a look. */
    public @Nullable KernelObserver observer(Generation site, Job job, boolean everyRun) {
        boolean look = everyRun || ThreadLocalRandom.current().nextInt(CALLS_PER_LOOK) == 0 || find(site, job) == null;
        return look ? new Look(site, job) : null;
    }

    public void count(Generation site, Job job, Leg leg, long nanos, boolean withCandidates) {
        Seen last = find(site, job);
        if (last == null) {
            // The run began before the records did.
            return;
        }
        add(last.kernels);
        if (leg.decision().equals("UNSUPPORTED")) {
            Counter declined = last.declined;
            if (declined == null || declined.events == 0) {
                declined = counterOf(refusals(site, job.program()));
                last.declined = declined;
            }
            add(declined);
        }
        Tally tally = last.kernels.tally;
        if (withCandidates && tally != null) {
            tally.candidates = new Tally.Candidates(candidates(site, job.program(), nanos), System.nanoTime());
        }
    }

    private void add(Counter counter) {
        if (counter.tally != null) {
            counter.tally.runs.increment();
        } else {
            dropped.add(counter.events);
        }
    }

    private @Nullable Seen find(Generation site, Job job) {
        int slot = slotOf(site, job);
        Seen last = recent.get(slot);
        if (last != null && last.generation == site.number() && last.job.refersTo(job)) {
            return last;
        }
        List<Seen> sites = seen.getIfPresent(job);
        for (int i = 0; sites != null && i < sites.size(); i++) {
            if (sites.get(i).generation == site.number()) {
                recent.set(slot, sites.get(i));
                return sites.get(i);
            }
        }
        return null;
    }

    private static int slotOf(Generation site, Job job) {
        return (System.identityHashCode(job) + (int) site.number()) & (SLOTS - 1);
    }

    private Map<Event, Integer> refusals(Generation answering, Program program) {
        Implementation fallback = Implementation.whole(answering);
        Map<Event, Integer> misses = new LinkedHashMap<>();
        for (Generation site : registry.serving()) {
            if (site.marks().declined(program).isPresent()) {
                misses.put(new Miss(Structure.of(program), Implementation.whole(site), fallback, Hardware.of(site)), 1);
            }
        }
        return misses;
    }

    private List<Candidate> candidates(Generation answering, Program program, long nanos) {
        List<Candidate> candidates = new ArrayList<>();
        for (Generation site : registry.serving()) {
            boolean answered = site.equals(answering);
            if (answered
                    || (!site.name().equals(SiteRegistry.AUTO) && site.health().isReady())) {
                OptionalLong usual = site.history().nanos(program);
                Long latency = usual.isPresent() || answered ? usual.orElse(nanos) : null;
                candidates.add(new Candidate(
                        site.name(),
                        site.card().revision(),
                        site.card().device().isPhysical(),
                        latency));
            }
        }
        return candidates;
    }

    private synchronized Counter counterOf(Map<Event, Integer> events) {
        Tally tally = tallies.get(events);
        if (tally == null && !events.isEmpty() && events.size() <= room) {
            room -= events.size();
            tally = new Tally();
            tallies.put(events, tally);
        }
        return new Counter(
                tally, events.values().stream().mapToLong(times -> times).sum());
    }

    public synchronized Lines lines() {
        return Lines.of(tallies, dropped.sum());
    }

    /** Collects the events of one run. */
    private final class Look implements KernelObserver {
        private final Generation site;
        private final Job job;
        private final Structure structure;
        private final Implementation whole;
        private final Hardware hardware;
        private final Map<Event, Integer> events = new LinkedHashMap<>();

        Look(Generation site, Job job) {
            this.site = site;
            this.job = job;
            this.structure = Structure.of(job.program());
            this.whole = Implementation.whole(site);
            this.hardware = Hardware.of(site);
        }

        @Override
        public void kernel(Node node, String kernel, long nanos) {
            events.merge(new Dispatch(structure, whole.of(node, kernel), hardware), 1, Integer::sum);
        }

        @Override
        public void miss(Node node, String fallback) {
            Miss miss = new Miss(structure, whole.of(node, null), whole.of(node, fallback), hardware);
            events.merge(miss, 1, Integer::sum);
        }

        @Override
        public void complete() {
            if (events.keySet().stream().noneMatch(Dispatch.class::isInstance)) {
                events.put(new Dispatch(structure, whole, hardware), 1);
            }
            Seen now = new Seen(job, site.number(), counterOf(events));
            recent.set(slotOf(site, job), now);
            seen.asMap()
                    .merge(
                            job,
                            List.of(now),
                            (before, latest) -> Stream.concat(
                                            latest.stream(),
                                            before.stream().filter(other -> other.generation != now.generation))
                                    .limit(MAX_SITES)
                                    .toList());
        }
    }
}
