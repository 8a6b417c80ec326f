package dev.tensite.program;

/**
 * A window that slides over some axes; each list has one entry per axis. Along an axis of extent {@code n} it stops at
 * {@code floor((n + padBefore + padAfter - (size - 1) * dilation - 1) / stride) + 1} positions, which may be 0. Sizes,
 * strides and dilations are positive, and pads are not negative.
 */
public record Window(Ints size, Ints strides, Ints dilations, Ints padBefore, Ints padAfter) {
    /** The number of positions along one of the window's axes; negative if the window is far too large. */
    public long positions(int axis, int extent) {
        long span = (size.get(axis) - 1L) * dilations.get(axis) + 1;
        return Math.floorDiv((long) extent + padBefore.get(axis) + padAfter.get(axis) - span, strides.get(axis)) + 1;
    }
}
