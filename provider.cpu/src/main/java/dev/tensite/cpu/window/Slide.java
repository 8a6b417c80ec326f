package dev.tensite.cpu.window;

import dev.tensite.cpu.memory.Layout;
import dev.tensite.program.Window;

/**
 * How a window moves along one axis of its operand.
 *
 * @param stride the distance in memory between neighbours along the axis
 * @param step how far the window moves from one position to the next
 */
record Slide(int extent, int stride, int size, int step, int dilation, int padBefore, int positions) {
    /** Along an axis that the window does not span, such as the batch. */
    static Slide across(Layout layout, int axis) {
        return new Slide(layout.extent(axis), layout.stride(axis), 1, 1, 1, 0, layout.extent(axis));
    }

    /** For the second axis of an operand that has only one. */
    static final Slide NONE = new Slide(1, 0, 1, 1, 1, 0, 1);

    static Slide of(Layout layout, int axis, Window window, int entry) {
        return new Slide(
                layout.extent(axis),
                layout.stride(axis),
                window.size().get(entry),
                window.strides().get(entry),
                window.dilations().get(entry),
                window.padBefore().get(entry),
                (int) window.positions(entry, layout.extent(axis)));
    }

    /** The index under the first tap at a position, which is negative in the padding. */
    int origin(int position) {
        return position * step - padBefore;
    }

    /** The elements from the first tap to the last. */
    int reach() {
        return (size - 1) * dilation + 1;
    }

    /** How far the last window reaches beyond the operand. */
    int overhang() {
        return origin(positions - 1) + reach() - extent;
    }

    /** The first tap that is not in the padding. */
    int firstTap(int position) {
        int origin = origin(position);
        return origin >= 0 ? 0 : Math.min(size, Math.ceilDiv(-origin, dilation));
    }

    /** The first tap beyond the operand, but not before {@link #firstTap}. */
    int endTap(int position) {
        int room = extent - origin(position);
        return room > (size - 1) * dilation ? size : Math.max(firstTap(position), Math.ceilDiv(room, dilation));
    }

    /** How many positions from this one on have the same taps inside the operand. */
    int sameTaps(int position) {
        if (endTap(position) - firstTap(position) < size) {
            return 1;
        }
        return Math.min((extent + padBefore - 1 - (size - 1) * dilation) / step + 1, positions) - position;
    }

    /** Whether all sums of indices above fit an int. */
    static boolean isModest(Window window, Layout layout) {
        int skipped = layout.rank() - window.size().size();
        for (int i = 0; i < window.size().size(); i++) {
            long padded = (long) layout.extent(skipped + i)
                    + window.padBefore().get(i)
                    + window.padAfter().get(i);
            if (padded > Integer.MAX_VALUE / 2
                    || (long) window.size().get(i) * window.dilations().get(i) > 1 << 30) {
                return false;
            }
        }
        return true;
    }
}
