package dev.tensite.core.sites;

import dev.tensite.Deopt;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The fingerprints that are barred from one generation. It keeps text only: an exception would pin a class loader. */
public final class DeoptGuard {
    /** Beyond this many, the oldest deopt is dropped and its program gets another chance. */
    static final int CAPACITY = 4096;

    private static final int MAX_DETAIL = 2000;

    private record Entry(String site, long generation, long fingerprint, String reason, String detail, Instant time)
            implements Deopt {}

    private final String site;
    private final long generation;
    private final Events events;
    private final InstantSource clock;
    private final Map<Long, Deopt> entries = new ConcurrentHashMap<>();

    DeoptGuard(String site, long generation, Events events, InstantSource clock) {
        this.site = site;
        this.generation = generation;
        this.events = events;
        this.clock = clock;
    }

    public Optional<Deopt> find(long fingerprint) {
        return Optional.ofNullable(entries.get(fingerprint));
    }

    /** Bars a fingerprint. The first cause stands. */
    public void record(long fingerprint, String reason, String detail) {
        String kept = detail.substring(0, Math.min(detail.length(), MAX_DETAIL));
        Deopt deopt = new Entry(site, generation, fingerprint, reason, kept, clock.instant());
        if (entries.putIfAbsent(fingerprint, deopt) == null) {
            if (entries.size() > CAPACITY) {
                entries.remove(list().getFirst().fingerprint());
            }
            events.publish(listener -> listener.deopted(deopt));
        }
    }

    /** Lifts a bar, and returns whether there was one. */
    public boolean clear(long fingerprint) {
        return entries.remove(fingerprint) != null;
    }

    /** Oldest first. */
    public List<Deopt> list() {
        return entries.values().stream()
                .sorted(Comparator.comparing(Deopt::time))
                .toList();
    }
}
