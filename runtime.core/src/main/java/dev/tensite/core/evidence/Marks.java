package dev.tensite.core.evidence;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tensite.program.Program;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * What one generation has shown of itself, short of a deopt: what was verified, what it declined, and where its memory
 * ran out. A mark that is dropped for lack of room is only earned again.
 */
public final class Marks {
    private static final int CAPACITY = 16_384;

    /**
     * A size class that ran out of memory.
     *
     * @param until a reading of the router's clock
     * @param fitsHalved whether it ran in reduced precision
     */
    public record Cooling(long until, boolean fitsHalved) {}

    private record Subject(Object model, StructureKey key) {}

    private final Cache<Subject, Boolean> verified = bounded();
    private final Cache<StructureKey, Integer> doubts = bounded();
    private final Cache<StructureKey, String> declined = bounded();
    private final Map<Integer, Cooling> cooling = new ConcurrentHashMap<>();

    private static <K, V> Cache<K, V> bounded() {
        return Caffeine.newBuilder()
                .executor(Runnable::run)
                .maximumSize(CAPACITY)
                .build();
    }

    /** Whether a result for this model and structure key has agreed with the CPU's. */
    public boolean isVerified(Object model, Program program) {
        return verified.getIfPresent(new Subject(model, StructureKey.of(program))) != null;
    }

    public void verify(Object model, Program program) {
        verified.put(new Subject(model, StructureKey.of(program)), true);
        doubts.invalidate(StructureKey.of(program));
    }

    /** Counts a comparison that was neither clearly right nor clearly wrong; returns how many came in a row. */
    public int doubt(Program program) {
        distrust(program.fingerprint());
        return doubts.asMap().merge(StructureKey.of(program), 1, Integer::sum);
    }

    /** Has every program of a fingerprint verified again before its next result is used. */
    public void distrust(long fingerprint) {
        verified.asMap().keySet().removeIf(subject -> subject.key().fingerprint() == fingerprint);
    }

    public void distrustAll() {
        verified.invalidateAll();
    }

    public Optional<String> declined(Program program) {
        return Optional.ofNullable(declined.getIfPresent(StructureKey.of(program)));
    }

    public void decline(Program program, String cause) {
        declined.put(StructureKey.of(program), cause);
    }

    public Optional<Cooling> cooling(Program program, long now) {
        return Optional.ofNullable(cooling.get(program.sizeClass())).filter(mark -> now - mark.until() < 0);
    }

    public void cool(Program program, Cooling mark) {
        cooling.put(program.sizeClass(), mark);
    }

    /** Forgets doubts, refusals and cool-downs. */
    public void forgive() {
        doubts.invalidateAll();
        declined.invalidateAll();
        cooling.clear();
    }
}
