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
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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

    /** Oldest first, and including those that are draining. */
    private final List<Generation> generations = new CopyOnWriteArrayList<>();

    private final Map<String, Generation> serving = new ConcurrentHashMap<>();
    private final Set<Generation> leaving = new HashSet<>();
    private final SequencedMap<String, Departure> departures = new LinkedHashMap<>();
    private final Dispatches dispatches = new Dispatches();
    private final AtomicLong version = new AtomicLong();
    private long registrations;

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

    /** Registers a new generation, which serves at once. */
    public Generation add(TensorExecutor executor) {
        Generation added;
        SiteStatus before;
        lock.lock();
        try {
            added = new Generation(++registrations, executor, events, InstantSource.system());
            generations.add(added);
            Generation replaced = serving.put(added.name(), added);
            Departure departure = departures.remove(added.name());
            before = replaced != null ? replaced.status() : departure != null ? departure.last() : null;
            version.incrementAndGet();
            changed.signalAll();
        } finally {
            lock.unlock();
        }
        if (before != null) {
            events.publish(listener -> listener.swapped(before, added.status()));
        }
        return added;
    }

    /** Takes a generation out of service, and returns when its calls have ended or patience has. */
    public void remove(Generation generation) {
        SiteStatus last = generation.status();
        Generation successor = null;
        lock.lock();
        try {
            if (!generations.contains(generation) || !leaving.add(generation)) {
                return;
            }
            if (generation.equals(serving.get(generation.name()))) {
                successor = succeed(generation.name(), last);
                version.incrementAndGet();
            }
        } finally {
            lock.unlock();
        }
        if (successor != null) {
            SiteStatus next = successor.status();
            events.publish(listener -> listener.swapped(last, next));
        }
        if (!generation.retire(patience)) {
            LOG.warn("Site {} is leaving while calls still run on it", generation.name());
        }
        lock.lock();
        try {
            generations.remove(generation);
            leaving.remove(generation);
        } finally {
            lock.unlock();
        }
    }

    private @Nullable Generation succeed(String name, SiteStatus last) {
        for (Generation earlier : generations.reversed()) {
            if (earlier.name().equals(name) && !leaving.contains(earlier)) {
                serving.put(name, earlier);
                return earlier;
            }
        }
        serving.remove(name);
        departures.put(name, new Departure(last, System.nanoTime() + patience.toNanos()));
        if (departures.size() > MAX_DEPARTURES) {
            departures.pollFirstEntry();
        }
        return null;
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
        generations.forEach(generation -> generation.forget(job));
    }
}
