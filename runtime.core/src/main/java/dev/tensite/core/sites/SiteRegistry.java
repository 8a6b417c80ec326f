package dev.tensite.core.sites;

import dev.tensite.CancelledException;
import dev.tensite.Health;
import dev.tensite.SiteStatus;
import dev.tensite.SiteUnavailableException;
import dev.tensite.program.Scope;
import dev.tensite.site.CallContext;
import dev.tensite.site.TensorExecutor;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Knows the generations of every site. Of those with one name the newest serves. When it goes, the one before it serves
 * again; when there is none, calls wait a bounded time for the site to return, as it does after a bundle update.
 */
public class SiteRegistry {
    public static final String AUTO = "auto";
    public static final String CPU = "cpu";

    private static final Logger LOG = LoggerFactory.getLogger(SiteRegistry.class);
    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final long POLL_NANOS = Duration.ofMillis(20).toNanos();
    private static final int MAX_DEPARTURES = 64;

    /** A site that is expected back until some {@link System#nanoTime}. */
    private record Departure(@Nullable SiteStatus last, long until) {}

    private final Duration patience;
    private final Events events = new Events();
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition changed = lock.newCondition();

    /** Including those that are staged or draining. */
    private final List<Generation> generations = new CopyOnWriteArrayList<>();

    private final Map<String, Generation> serving = new ConcurrentHashMap<>();
    private final Map<Generation, Events> staged = new HashMap<>();
    /** Those that serve and those that they stand in front of, in the order of their promotion. */
    private final List<Generation> served = new ArrayList<>();

    private final SequencedMap<String, Departure> departures = new LinkedHashMap<>();
    private final Dispatches dispatches = new Dispatches();
    private final AtomicLong version = new AtomicLong();
    private final AtomicLong registrations = new AtomicLong();
    private final RecentInputs recentInputs = new RecentInputs();

    public SiteRegistry() {
        this(PATIENCE);
    }

    /** Creates a registry that waits so long for a site to return, and for calls to leave a site that goes. */
    public SiteRegistry(Duration patience) {
        this.patience = patience;
        // Bundles start in any order, so the first calls may come before the CPU site.
        departures.put(CPU, new Departure(null, System.nanoTime() + patience.toNanos()));
    }

    public Events events() {
        return events;
    }

    public Dispatches dispatches() {
        return dispatches;
    }

    /** Rises after each change to the generations that serve, so that what was concluded from them can be cached. */
    public long version() {
        return version.get();
    }

    public RecentInputs recentInputs() {
        return recentInputs;
    }

    /** Registers a new generation, which serves at once. */
    public Generation add(TensorExecutor executor) {
        Generation added = stage(executor);
        promote(List.of(added));
        return added;
    }

    /** Registers a generation that can be prepared and checked, but that no call finds and no listener hears of. */
    public Generation stage(TensorExecutor executor) {
        Events muted = events.muted();
        Generation added = new Generation(registrations.incrementAndGet(), executor, muted, InstantSource.system());
        lock.lock();
        try {
            generations.add(added);
            staged.put(added, muted);
        } finally {
            lock.unlock();
        }
        return added;
    }

    /** Lets staged generations serve: all of them or, if one has been removed meanwhile, none. Returns which. */
    public boolean promote(List<Generation> promoted) {
        List<Runnable> announcements = new ArrayList<>();
        lock.lock();
        try {
            if (!staged.keySet().containsAll(promoted)) {
                return false;
            }
            for (Generation generation : promoted) {
                Objects.requireNonNull(staged.remove(generation)).unmute();
                served.add(generation);
                Generation replaced = serving.put(generation.name(), generation);
                Departure departure = departures.remove(generation.name());
                SiteStatus last = departure == null ? null : departure.last();
                if (replaced != null || last != null) {
                    generation.supersede();
                }
                announcements.add(() -> announce(replaced == null ? last : statusOf(replaced), generation));
            }
            version.incrementAndGet();
            changed.signalAll();
        } finally {
            lock.unlock();
        }
        announcements.forEach(Runnable::run);
        return true;
    }

    /** Takes a generation out of service, and returns when its calls have ended or patience has. */
    public void remove(Generation generation) {
        boolean wasStaged;
        boolean departed = false;
        Generation successor = null;
        SiteStatus last = generation.equals(serving.get(generation.name())) ? statusOf(generation) : null;
        lock.lock();
        try {
            wasStaged = staged.remove(generation) != null;
            if (!wasStaged && !served.remove(generation)) {
                return;
            }
            if (generation.equals(serving.get(generation.name()))) {
                successor = succeed(generation, last);
                departed = successor == null;
                version.incrementAndGet();
            }
        } finally {
            lock.unlock();
        }
        if (successor != null) {
            announce(last, successor);
        }
        // Only checks run on a staged generation, and one that is still running has been given up on.
        if (!generation.retire(wasStaged ? Duration.ZERO : patience) && !wasStaged) {
            LOG.warn("Site {} is leaving while calls still run on it", generation.name());
        }
        generations.remove(generation);
        if (departed) {
            expectBack(generation.name());
        }
    }

    /** A site cannot return before it has drained, so the wait for it counts from then. */
    private void expectBack(String name) {
        lock.lock();
        try {
            departures.computeIfPresent(
                    name, (_, departure) -> new Departure(departure.last(), System.nanoTime() + patience.toNanos()));
        } finally {
            lock.unlock();
        }
    }

    /** The generation that would serve if this one went. */
    public Optional<Generation> successorOf(Generation generation) {
        lock.lock();
        try {
            return served.reversed().stream()
                    .filter(other -> other.name().equals(generation.name()) && !other.equals(generation))
                    .findFirst();
        } finally {
            lock.unlock();
        }
    }

    private @Nullable Generation succeed(Generation leaving, @Nullable SiteStatus last) {
        Generation successor = successorOf(leaving).orElse(null);
        if (successor != null) {
            serving.put(leaving.name(), successor);
            return successor;
        }
        serving.remove(leaving.name());
        // Once for draining, and once for returning.
        departures.put(leaving.name(), new Departure(last, System.nanoTime() + 2 * patience.toNanos()));
        if (departures.size() > MAX_DEPARTURES) {
            departures.pollFirstEntry();
        }
        return null;
    }

    /** Notes that a site was removed for good, so that calls which ask for it fail at once. */
    public void stopWaitingFor(String name) {
        lock.lock();
        try {
            departures.remove(name);
            changed.signalAll();
        } finally {
            lock.unlock();
        }
    }

    private void announce(@Nullable SiteStatus before, Generation next) {
        SiteStatus after = before == null ? null : statusOf(next);
        if (before != null && after != null) {
            events.publish(listener -> listener.swapped(before, after));
        }
    }

    /** A site that is broken enough to fail here must still be replaceable. */
    private static @Nullable SiteStatus statusOf(Generation generation) {
        try {
            return generation.status();
        } catch (RuntimeException | LinkageError e) {
            LOG.warn("Site {} cannot describe itself: {}", generation.name(), e.toString());
            return null;
        }
    }

    /**
     * Leases the generation that serves a site; the caller must {@linkplain Generation#release release} it.
     *
     * @throws SiteUnavailableException if there is no such site, or it left and did not return in time
     */
    public Generation lease(String name, CallContext call) {
        while (true) {
            Generation generation = serving.get(name);
            if (generation == null) {
                awaitReturn(name, call);
            } else if (generation.lease()) {
                return generation;
            }
        }
    }

    /** Leases the generation that serves a site, or returns null at once if there is none. */
    public @Nullable Generation tryLease(String name) {
        Generation generation = serving.get(name);
        while (generation != null && !generation.lease()) {
            generation = serving.get(name);
        }
        return generation;
    }

    private void awaitReturn(String name, CallContext call) {
        lock.lock();
        try {
            while (!serving.containsKey(name)) {
                call.checkpoint();
                Departure departure = departures.get(name);
                if (departure == null || System.nanoTime() - departure.until() >= 0) {
                    Set<String> names = new TreeSet<>(serving.keySet());
                    names.add(AUTO);
                    throw new SiteUnavailableException(
                            "site \"" + name + "\" is not installed; the sites are " + String.join(", ", names));
                }
                long _ = changed.awaitNanos(POLL_NANOS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancelledException("the call was interrupted", e);
        } finally {
            lock.unlock();
        }
    }

    /** The generations that serve now, by name. */
    public List<Generation> serving() {
        return serving.values().stream()
                .sorted(Comparator.comparing(Generation::name))
                .toList();
    }

    /** The generation that serves a site now, without waiting for one. */
    public Optional<Generation> serving(String name) {
        return Optional.ofNullable(serving.get(name));
    }

    /** Whether some site is at work just now. */
    public boolean isBusy() {
        return serving.values().stream().anyMatch(Generation::isLeased);
    }

    public boolean isServing(String name) {
        return serving.containsKey(name);
    }

    /** Ready if some site is, and every other is merely absent. */
    public Health health() {
        List<String> causes = new ArrayList<>();
        boolean anyReady = false;
        boolean restartNeeded = false;
        for (Generation generation : serving()) {
            Health health = generation.health();
            anyReady |= health.isReady() && !generation.name().equals(AUTO);
            restartNeeded |= health.restartNeeded();
            if (!health.isReady() && !health.isAbsent()) {
                causes.add(generation.name() + ": " + health.detail());
            }
        }
        if (!anyReady) {
            causes.add("no site can serve");
        }
        return causes.isEmpty() ? Health.ready() : Health.degraded(String.join("; ", causes), restartNeeded);
    }

    /** Tells every site that a model's weights are gone. */
    public void release(Scope scope) {
        generations.forEach(generation -> generation.releaseScope(scope));
    }

    void forget(Job job) {
        recentInputs.forget(job);
        generations.forEach(generation -> generation.forget(job));
    }
}
