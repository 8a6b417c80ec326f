package dev.tensite.cpu.memory;

/** Orders of axes. */
public final class Axes {
    private Axes() {}

    public static int[] natural(int rank) {
        int[] order = new int[rank];
        for (int axis = 0; axis < rank; axis++) {
            order[axis] = axis;
        }
        return order;
    }

    /** The natural order with one axis moved to the end. */
    public static int[] withLast(int rank, int axis) {
        return withLast(natural(rank), axis);
    }

    /** An order with one axis moved to the end. */
    public static int[] withLast(int[] order, int axis) {
        int[] moved = new int[order.length];
        int count = 0;
        for (int other : order) {
            if (other != axis) {
                moved[count++] = other;
            }
        }
        moved[count] = axis;
        return moved;
    }

    public static int[] pick(int[] values, int[] axes) {
        int[] picked = new int[axes.length];
        for (int i = 0; i < axes.length; i++) {
            picked[i] = values[axes[i]];
        }
        return picked;
    }
}
