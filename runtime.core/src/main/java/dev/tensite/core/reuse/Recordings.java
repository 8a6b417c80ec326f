package dev.tensite.core.reuse;

import dev.tensite.BadRequestException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.function.Predicate;

/**
 * The recordings of one generation of a site, and their lifecycle. Time is a count of uses, so the same calls always
 * have the same effect. Not thread-safe.
 */
public final class Recordings<K, H> {
    /** Beyond this many, the oldest rejected key gets another chance. */
    static final int MAX_REJECTED = 4096;

    /** When recordings are made. */
    public enum Mode {
        /** Until the seal. */
        PREPARED,
        /** Whenever a call has a use for one. */
        ON_DEMAND
    }

    /** Where the lifecycle stands. */
    public enum State {
        UNCONFIGURED,
        PREPARING,
        /** Ready, and closed to new recordings for good. */
        SEALED,
        /** Ready, and open to new recordings for good. */
        ON_DEMAND
    }

    private final Map<K, H> handles = new HashMap<>();
    private final SequencedMap<K, Long> lastUsed = new LinkedHashMap<>();
    private final LinkedHashSet<K> rejectedKeys = new LinkedHashSet<>();
    private State state = State.UNCONFIGURED;
    private int capacity;
    private long clock;
    private long captured;
    private long uploaded;
    private long rejected;
    private long deferred;
    private long replayed;

    public State state() {
        return state;
    }

    /** Allowed once, before anything is recorded. */
    public void configure(Mode mode, int capacity) {
        if (!handles.isEmpty()) {
            throw new BadRequestException("reuse cannot be configured over recordings that exist; recompile the site");
        }
        if (state != State.UNCONFIGURED) {
            throw new BadRequestException("reuse is configured already; recompile the site to start afresh");
        }
        if (capacity < 1) {
            throw new BadRequestException("the capacity for recordings is " + capacity + " but must be at least 1");
        }
        this.capacity = capacity;
        this.state = mode == Mode.PREPARED ? State.PREPARING : State.ON_DEMAND;
    }

    /** Ends preparation. What is not recorded by now runs eagerly. */
    public void seal() {
        state = switch (state) {
            case PREPARING -> State.SEALED;
            case SEALED -> throw new BadRequestException("the recordings are sealed already");
            case ON_DEMAND -> throw new BadRequestException("recordings that are made on demand cannot be sealed");
            case UNCONFIGURED -> throw new BadRequestException("reuse is not configured, so there is nothing to seal");
        };
    }

    /** Whether {@link #record} is allowed. */
    public boolean isOpen() {
        return state == State.PREPARING || state == State.ON_DEMAND;
    }

    /** What recording these candidates would do. It changes nothing. */
    public Admission<K> admit(List<K> candidates) {
        return Admission.of(candidates, lastUsed, rejectedKeys, capacity);
    }

    /** Records those of a call's candidates that are admitted, and then evicts as many others as it must. */
    public void record(List<K> candidates, Recorder<K, H> recorder) {
        if (!isOpen()) {
            throw new BadRequestException(
                    state == State.SEALED
                            ? "nothing can be recorded after the seal; recompile the site to start afresh"
                            : "nothing can be recorded before reuse is configured");
        }
        Admission<K> admission = admit(candidates);
        deferred += admission.deferred().size();
        int recorded = 0;
        try {
            for (K key : admission.admitted()) {
                if (recordOne(key, recorder)) {
                    recorded++;
                } else {
                    reject(key);
                }
            }
        } finally {
            admission.evictionsAfter(recorded).forEach(victim -> recorder.discard(remove(victim)));
        }
    }

    private boolean recordOne(K key, Recorder<K, H> recorder) {
        H handle = recorder.capture(key).orElse(null);
        if (handle == null) {
            return false;
        }
        captured++;
        boolean ready = false;
        try {
            ready = recorder.upload(handle);
        } finally {
            if (!ready) {
                recorder.discard(handle);
            }
        }
        if (ready) {
            uploaded++;
            handles.put(key, handle);
            lastUsed.put(key, ++clock);
        }
        return ready;
    }

    private void reject(K key) {
        rejected++;
        rejectedKeys.add(key);
        if (rejectedKeys.size() > MAX_REJECTED) {
            rejectedKeys.removeFirst();
        }
    }

    public boolean isResident(K key) {
        return handles.containsKey(key);
    }

    /** The recording to replay for a segment, if there is one. This counts as its latest use. */
    public Optional<H> replay(K key) {
        H handle = handles.get(key);
        if (handle != null) {
            lastUsed.put(key, ++clock);
            replayed++;
        }
        return Optional.ofNullable(handle);
    }

    /** Drops all that is known of some keys, in any state, and returns their recordings for the caller to free. */
    public List<H> forget(Predicate<K> gone) {
        rejectedKeys.removeIf(gone);
        List<K> keys = lastUsed.keySet().stream().filter(gone).toList();
        return keys.stream().map(this::remove).toList();
    }

    /** Whether any resident key is of a kind. */
    public boolean holdsAny(Predicate<K> kind) {
        return handles.keySet().stream().anyMatch(kind);
    }

    private H remove(K key) {
        lastUsed.remove(key);
        return Objects.requireNonNull(handles.remove(key));
    }

    public Tally tally() {
        return new Tally(state, capacity, handles.size(), captured, uploaded, rejected, deferred, replayed);
    }

    /** The counts at one moment. All but {@code resident} only rise. */
    public record Tally(
            State state,
            int capacity,
            int resident,
            long captured,
            long uploaded,
            long rejected,
            long deferred,
            long replayed) {}
}
