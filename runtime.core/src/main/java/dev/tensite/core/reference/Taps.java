package dev.tensite.core.reference;

import dev.tensite.program.Window;
import java.util.Arrays;

/** Finds what each tap of a window reads, for a block of the positions that the window stops at. */
final class Taps {
    private static final int PADDING = -1;

    private final Window window;
    private final int[] extents;
    private final int[] stops;
    private final long[][] corners;
    private final int[] offsets;
    private final int[] positions;
    private int count;

    /** The window slides over a dense array of the given extents, and stops as often as given along each axis. */
    Taps(Window window, int[] extents, int[] stops, int capacity) {
        this.window = window;
        this.extents = extents;
        this.stops = stops;
        corners = new long[extents.length][capacity];
        offsets = new int[capacity];
        positions = new int[capacity];
    }

    /** The number of taps in the window, or the largest long if there are more. */
    long size() {
        double size = 1;
        for (int axis = 0; axis < extents.length; axis++) {
            size *= window.size().get(axis);
        }
        return (long) size;
    }

    /** Moves to a block of stops, which are numbered in row-major order. */
    void moveTo(int first, int blockSize) {
        count = blockSize;
        for (int i = 0; i < count; i++) {
            int rest = first + i;
            for (int axis = stops.length - 1; axis >= 0; axis--) {
                long stop = rest % stops[axis];
                corners[axis][i] =
                        stop * window.strides().get(axis) - window.padBefore().get(axis);
                rest /= stops[axis];
            }
        }
    }

    /** Turns to one tap, numbered in row-major order. */
    void select(long tap) {
        Arrays.fill(offsets, 0);
        long rest = tap;
        int stride = 1;
        for (int axis = extents.length - 1; axis >= 0; axis--) {
            long shift = (rest % window.size().get(axis)) * window.dilations().get(axis);
            for (int i = 0; i < count; i++) {
                long at = corners[axis][i] + shift;
                boolean inside = offsets[i] != PADDING && at >= 0 && at < extents[axis];
                offsets[i] = inside ? offsets[i] + (int) at * stride : PADDING;
            }
            rest /= window.size().get(axis);
            stride *= extents[axis];
        }
    }

    /** Reads the tap's word at each stop, from the array that starts at the given element. */
    void read(Elements source, int start, long padding, long[] words) {
        int inside = 0;
        for (int i = 0; i < count; i++) {
            if (offsets[i] != PADDING) {
                positions[inside++] = start + offsets[i];
            }
        }
        source.gather(positions, words, inside);
        for (int i = count - 1; i >= 0; i--) {
            words[i] = offsets[i] == PADDING ? padding : words[--inside];
        }
    }
}
