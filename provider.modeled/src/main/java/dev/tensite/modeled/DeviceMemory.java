package dev.tensite.modeled;

import dev.tensite.program.Constant;
import dev.tensite.site.SiteOutOfMemoryException;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** The device's memory: the weights that were uploaded, and what runs in progress hold. Thread-safe. */
final class DeviceMemory {
    private final Set<Constant> weights = Collections.newSetFromMap(new IdentityHashMap<>());
    private long used;

    /**
     * Takes room for a run, and for those of its weights that are not here yet.
     *
     * @return the bytes of weights that had to be uploaded
     */
    synchronized long admit(long runBytes, List<Constant> needed, long limit) {
        long missing = needed.stream()
                .filter(weight -> !weights.contains(weight))
                .mapToLong(weight -> weight.type().byteSize())
                .sum();
        if (used + missing + runBytes > limit) {
            throw new SiteOutOfMemoryException("the call needs " + (missing + runBytes)
                    + " bytes of device memory, and " + used + " of " + limit + " are taken; raise memory_mb");
        }
        weights.addAll(needed);
        used += missing + runBytes;
        return missing;
    }

    synchronized void leave(long runBytes) {
        used -= runBytes;
    }

    /** Frees some weights, and returns their bytes. */
    synchronized long evict(Predicate<Constant> which) {
        long freed = weights.stream()
                .filter(which)
                .mapToLong(weight -> weight.type().byteSize())
                .sum();
        weights.removeIf(which);
        used -= freed;
        return freed;
    }
}
