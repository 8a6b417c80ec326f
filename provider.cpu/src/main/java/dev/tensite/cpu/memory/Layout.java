package dev.tensite.cpu.memory;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Where each element of a tensor lies in flat memory. Immutable. */
public final class Layout {
    private final int[] shape;
    private final int[] strides;
    private final int offset;

    /** Keeps the arrays, which must not change afterwards. */
    public Layout(int[] shape, int[] strides, int offset) {
        this.shape = shape;
        this.strides = strides;
        this.offset = offset;
    }

    public static Layout rowMajor(int... shape) {
        return dense(shape, Axes.natural(shape.length));
    }

    /** A layout without gaps whose axes lie in memory in the given order, outermost first. */
    public static Layout dense(int[] shape, int[] order) {
        int[] strides = new int[shape.length];
        int stride = 1;
        for (int i = order.length - 1; i >= 0; i--) {
            strides[order[i]] = stride;
            stride *= shape[order[i]];
        }
        return new Layout(shape, strides, 0);
    }

    public int rank() {
        return shape.length;
    }

    public int[] shape() {
        return shape.clone();
    }

    /** The extent of an axis; -1 is the last. */
    public int extent(int axis) {
        return shape[axis < 0 ? axis + shape.length : axis];
    }

    /** The stride of an axis; -1 is the last. */
    public int stride(int axis) {
        return strides[axis < 0 ? axis + shape.length : axis];
    }

    public int offset() {
        return offset;
    }

    public int size() {
        int size = 1;
        for (int extent : shape) {
            size *= extent;
        }
        return size;
    }

    /** Whether neighbours along an axis are neighbours in memory. */
    public boolean isUnit(int axis) {
        return stride(axis) == 1 || extent(axis) == 1;
    }

    public boolean isRowMajor() {
        Layout merged = merged();
        return merged.rank() == 1 && merged.isUnit(0);
    }

    /** The position of the element with the given row-major index. */
    public int offsetOf(int index) {
        int at = offset;
        int rest = index;
        for (int axis = shape.length - 1; axis > 0; axis--) {
            at += rest % shape[axis] * strides[axis];
            rest /= shape[axis];
        }
        return shape.length == 0 ? at : at + rest * strides[0];
    }

    /** The given axes, in the given order. Others are fixed at index 0. */
    public Layout select(int... axes) {
        return new Layout(Axes.pick(shape, axes), Axes.pick(strides, axes), offset);
    }

    /** The first {@code count} axes. */
    public Layout leading(int count) {
        return new Layout(Arrays.copyOf(shape, count), Arrays.copyOf(strides, count), offset);
    }

    public Layout slice(int axis, int from, int count) {
        int[] extents = shape.clone();
        extents[axis] = count;
        return new Layout(extents, strides, offset + from * strides[axis]);
    }

    /** Repeats elements as numpy does. */
    public Layout broadcast(int[] target) {
        int[] repeated = new int[target.length];
        int added = target.length - shape.length;
        for (int axis = 0; axis < shape.length; axis++) {
            repeated[added + axis] = shape[axis] == 1 ? 0 : strides[axis];
        }
        return new Layout(target, repeated, offset);
    }

    /** The opposite of {@link #broadcast}: each axis that only repeats elements gets an extent of 1. */
    public Layout withoutRepeats() {
        int[] extents = shape.clone();
        for (int axis = 0; axis < shape.length; axis++) {
            extents[axis] = strides[axis] == 0 ? Math.min(shape[axis], 1) : shape[axis];
        }
        return new Layout(extents, strides, offset);
    }

    /** The same elements in the same order on as few axes as possible, and at least one. */
    public Layout merged() {
        int[] extents = new int[shape.length + 1];
        int[] steps = new int[shape.length + 1];
        extents[0] = 1;
        int last = 0;
        for (int axis = 0; axis < shape.length; axis++) {
            if (shape[axis] == 1) {
                continue;
            }
            if (extents[last] != 1 && steps[last] != (long) strides[axis] * shape[axis]) {
                extents[++last] = 1;
            }
            extents[last] *= shape[axis];
            steps[last] = strides[axis];
        }
        return new Layout(Arrays.copyOf(extents, last + 1), Arrays.copyOf(steps, last + 1), offset);
    }

    /** The axes as they lie in memory, outermost first. One that does not move stays behind its predecessor. */
    public int[] order() {
        int[] order = new int[shape.length];
        long[] keys = new long[shape.length];
        long key = Long.MAX_VALUE;
        for (int axis = 0; axis < shape.length; axis++) {
            key = shape[axis] > 1 && strides[axis] != 0 ? Math.abs(strides[axis]) : key;
            int at = axis;
            for (; at > 0 && keys[at - 1] < key; at--) {
                keys[at] = keys[at - 1];
                order[at] = order[at - 1];
            }
            keys[at] = key;
            order[at] = axis;
        }
        return order;
    }

    /**
     * Applies a view, which is stated for row-major memory, to this layout. Returns null if the result has no strides,
     * because some step of the view would carry from one axis of this layout into the next.
     */
    public @Nullable Layout view(Layout view) {
        Layout source = merged();
        int[] lowest = source.digits(view.offset);
        int[] highest = lowest.clone();
        int[] steps = new int[view.rank()];
        for (int axis = 0; axis < steps.length; axis++) {
            if (view.shape[axis] == 1) {
                continue;
            }
            int sign = Integer.signum(view.strides[axis]);
            int[] digits = source.digits(Math.abs(view.strides[axis]));
            int[] reach = sign < 0 ? lowest : highest;
            for (int i = 0; i < digits.length; i++) {
                steps[axis] += sign * digits[i] * source.strides[i];
                long reached = reach[i] + (long) sign * digits[i] * (view.shape[axis] - 1);
                if (reached < 0 || reached >= source.shape[i]) {
                    return null;
                }
                reach[i] = (int) reached;
            }
        }
        return new Layout(view.shape, steps, source.offsetOf(view.offset));
    }

    /** The same elements in another shape, or null if that takes a copy. */
    public @Nullable Layout reshape(int... target) {
        return view(rowMajor(target));
    }

    private int[] digits(int index) {
        int[] digits = new int[shape.length];
        int rest = index;
        for (int axis = shape.length - 1; axis > 0; axis--) {
            digits[axis] = rest % shape[axis];
            rest /= shape[axis];
        }
        digits[0] = rest;
        return digits;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Layout layout
                && offset == layout.offset
                && Arrays.equals(shape, layout.shape)
                && Arrays.equals(strides, layout.strides);
    }

    @Override
    public int hashCode() {
        return 31 * (31 * Arrays.hashCode(shape) + Arrays.hashCode(strides)) + offset;
    }

    @Override
    public String toString() {
        return Arrays.toString(shape) + " by " + Arrays.toString(strides) + " from " + offset;
    }
}
