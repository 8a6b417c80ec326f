package dev.tensite.cpu.attention;

import dev.tensite.cpu.kernel.Block;
import dev.tensite.cpu.memory.Frame;
import dev.tensite.cpu.memory.Layout;
import dev.tensite.cpu.memory.Placed;
import dev.tensite.cpu.memory.Region;
import dev.tensite.cpu.memory.Scratch;

/**
 * An operand of attention: one matrix for each head.
 *
 * @param starts where each head's matrix starts in the region
 * @param matrix how the elements of one lie
 */
record Heads(Region region, Layout starts, Layout matrix) {
    /** Floats in a cache line. */
    private static final int LINE = 16;

    /** Three larger matrices would not stay in the second-level cache. */
    private static final int MOST_FETCHED = 1 << 15;

    static Heads of(Placed value, int[] headShape) {
        Layout layout = value.layout();
        int rank = layout.rank();
        return new Heads(
                value.region(),
                layout.leading(rank - 2).broadcast(headShape).merged(),
                layout.select(rank - 2, rank - 1));
    }

    /** The position of a row in the region's array. */
    int start(int head, int row) {
        return region.base() + starts.offsetOf(head) + row * matrix.stride(0);
    }

    /** Points a block at a head's rows, from one of them on. */
    void point(Block block, Frame frame, int head, int row) {
        block.set(region.floats(frame), start(head, row), matrix.stride(0));
    }

    /**
     * Brings a head into the cache by reading one element of each line. A head's rows lie far apart, between those of the
     * other heads, so the processor does not fetch them ahead. Here their misses overlap; in a kernel each would stall it.
     */
    void fetch(Frame frame, Scratch scratch, int head) {
        int along = matrix.stride(1) == 1 ? 1 : 0;
        int stride = matrix.stride(1 - along);
        int rows = matrix.extent(1 - along);
        if (matrix.stride(along) != 1 || stride <= matrix.extent(along) || matrix.size() > MOST_FETCHED) {
            return;
        }
        float[] floats = region.floats(frame);
        int first = start(head, 0);
        int bits = 0;
        for (int i = 0; i < matrix.extent(along); i += LINE) {
            for (int row = 0; row < rows; row++) {
                bits |= Float.floatToRawIntBits(floats[first + row * stride + i]);
            }
        }
        scratch.fetched = bits;
    }
}
