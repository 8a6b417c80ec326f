package dev.tensite.core.trace;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Keeps the files that a model's weights lie in out of the process's resident memory. A site reads most weights once, to
 * pack or upload them, but the pages that it has touched would stay. A page that is wanted again, such as a row of a
 * lookup table, comes back from the system's file cache by itself. Thread-safe.
 */
final class MappedFiles {
    /** The pages are given back once this much has been read, which is never the case in a model's steady state. */
    static final long BATCH_BYTES = 2 << 20;

    private final AtomicLong lentBytes = new AtomicLong();
    private volatile List<MemorySegment> mappings = List.of();

    void set(List<MemorySegment> files) {
        mappings = List.copyOf(files);
        // Parsing has touched the pages around every tensor.
        mappings.forEach(MemorySegment::unload);
    }

    /** Notes that a weight is about to be read. Those before it are most likely done with. */
    void lend(long bytes) {
        settle();
        lentBytes.addAndGet(bytes);
    }

    /** Gives the pages back if enough was read since the last time. */
    void settle() {
        if (lentBytes.get() >= BATCH_BYTES) {
            lentBytes.set(0);
            mappings.forEach(MemorySegment::unload);
        }
    }
}
