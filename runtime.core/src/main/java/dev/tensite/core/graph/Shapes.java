package dev.tensite.core.graph;

import dev.tensite.BadRequestException;
import dev.tensite.LimitExceededException;
import dev.tensite.TensorType;
import java.util.Arrays;

/** Arithmetic on shapes, with errors that a user can read. */
public final class Shapes {
    private Shapes() {}

    /** The strides of a dense row-major tensor. */
    public static int[] strides(int[] shape) {
        int[] strides = new int[shape.length];
        int stride = 1;
        for (int axis = shape.length - 1; axis >= 0; axis--) {
            strides[axis] = stride;
            stride *= shape[axis];
        }
        return strides;
    }

    /** The shape that two shapes broadcast to, as in numpy. */
    public static int[] broadcast(int[] left, int[] right) {
        int[] result = new int[Math.max(left.length, right.length)];
        for (int back = 1; back <= result.length; back++) {
            int a = back <= left.length ? left[left.length - back] : 1;
            int b = back <= right.length ? right[right.length - back] : 1;
            if (a != b && a != 1 && b != 1) {
                throw new BadRequestException("shapes " + text(left) + " and " + text(right) + " do not broadcast");
            }
            result[result.length - back] = a == 1 ? b : a;
        }
        return result;
    }

    /** Whether the first type's shape broadcasts to the second's without enlarging it. */
    public static boolean fitsInto(TensorType small, TensorType large) {
        for (int back = 1; back <= small.rank(); back++) {
            int extent = small.extent(-back);
            if (back > large.rank() || (extent != 1 && extent != large.extent(-back))) {
                return false;
            }
        }
        return true;
    }

    /** Checks an axis that may count from the end, and returns it counted from the start. */
    public static int axis(long axis, int rank) {
        if (axis < -rank || axis >= rank) {
            throw new BadRequestException("axis " + axis + " is out of range for rank " + rank);
        }
        return (int) (axis < 0 ? axis + rank : axis);
    }

    /** Checks several axes, and returns them counted from the start and in rising order. */
    public static int[] axes(int[] axes, int rank) {
        int[] sorted = new int[axes.length];
        for (int i = 0; i < sorted.length; i++) {
            sorted[i] = axis(axes[i], rank);
        }
        Arrays.sort(sorted);
        for (int i = 1; i < sorted.length; i++) {
            if (sorted[i] == sorted[i - 1]) {
                throw new BadRequestException("axis " + sorted[i] + " is given twice");
            }
        }
        return sorted;
    }

    /** Narrows a computed extent. */
    public static int extent(long extent) {
        if (extent < 0) {
            throw new BadRequestException("an extent would be " + extent);
        }
        if (extent > Integer.MAX_VALUE) {
            throw new LimitExceededException("an extent of " + extent + " is above the limit of " + Integer.MAX_VALUE);
        }
        return (int) extent;
    }

    /** The product of the extents from one axis up to another. */
    public static int product(int[] shape, int from, int to) {
        long product = 1;
        for (int axis = from; axis < to; axis++) {
            product = Math.min(product * shape[axis], Integer.MAX_VALUE + 1L);
        }
        return extent(product);
    }

    /** Replaces the axes from one up to another with the given extents. */
    public static int[] splice(int[] shape, int from, int to, int... extents) {
        int[] result = Arrays.copyOf(shape, shape.length - (to - from) + extents.length);
        System.arraycopy(extents, 0, result, from, extents.length);
        System.arraycopy(shape, to, result, from + extents.length, shape.length - to);
        return result;
    }

    /** The numbers from one up to another. */
    public static int[] range(int from, int to) {
        int[] range = new int[Math.max(to - from, 0)];
        for (int i = 0; i < range.length; i++) {
            range[i] = from + i;
        }
        return range;
    }

    public static String text(int[] shape) {
        return Arrays.toString(shape).replace(" ", "");
    }
}
