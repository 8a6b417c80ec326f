package dev.tensite.core.graph;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/**
 * Places buffers in one block of memory so that those alive at the same time do not overlap. A site walks its commands
 * in order, reserving each buffer before its first write and releasing it after its last read. Sizes and offsets are in
 * whatever unit the site counts in.
 */
public final class BufferPlan {
    private final int alignment;
    private final TreeMap<Long, Long> gaps = new TreeMap<>();
    private final Map<Long, Long> reserved = new HashMap<>();
    private long top;
    private long peak;

    public BufferPlan(int alignment) {
        this.alignment = alignment;
    }

    /** Returns the offset of the smallest gap that fits, or of new memory. */
    public long reserve(long size) {
        long needed = Math.ceilDiv(Math.max(size, 1), alignment) * alignment;
        long offset = top;
        long room = Long.MAX_VALUE;
        for (Map.Entry<Long, Long> gap : gaps.entrySet()) {
            if (gap.getValue() >= needed && gap.getValue() < room) {
                offset = gap.getKey();
                room = gap.getValue();
            }
        }
        if (gaps.remove(offset) == null) {
            top += needed;
            peak = Math.max(peak, top);
        } else if (room > needed) {
            gaps.put(offset + needed, room - needed);
        }
        reserved.put(offset, needed);
        return offset;
    }

    /** Frees the buffer at an offset that {@link #reserve} gave. */
    public void release(long offset) {
        long start = offset;
        long end = offset + Objects.requireNonNull(reserved.remove(offset), "the buffer is not reserved");
        Map.Entry<Long, Long> before = gaps.lowerEntry(start);
        if (before != null && before.getKey() + before.getValue() == start) {
            start = before.getKey();
            gaps.remove(start);
        }
        Long after = gaps.remove(end);
        end += after == null ? 0 : after;
        if (end == top) {
            top = start;
        } else {
            gaps.put(start, end - start);
        }
    }

    /** The size of the block that holds everything reserved so far. */
    public long size() {
        return peak;
    }
}
