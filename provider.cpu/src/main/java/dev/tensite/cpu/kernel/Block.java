package dev.tensite.cpu.kernel;

/** Rows of adjacent elements in an array. A stride of 0 repeats one row. Mutable, so that warm calls allocate nothing. */
@SuppressWarnings("ReferenceEquality")
public final class Block {
    /** Kernels may read this many elements past a row's end, so every array has them to spare. */
    public static final int SLACK = 16;

    private static final float[] NO_FLOATS = new float[0];
    private static final long[] NO_LONGS = new long[0];

    public float[] floats = NO_FLOATS;
    public long[] longs = NO_LONGS;
    public int offset;
    public int stride;

    public void set(float[] array, int start, int rowStride) {
        // Storing a reference costs a collector barrier, and the array is usually the same.
        if (floats != array) {
            floats = array;
        }
        offset = start;
        stride = rowStride;
    }

    /** Points at the same rows as another block. */
    public void follow(Block other, boolean wide) {
        if (wide) {
            set(other.longs, other.offset, other.stride);
        } else {
            set(other.floats, other.offset, other.stride);
        }
    }

    public void clear() {
        floats = NO_FLOATS;
        longs = NO_LONGS;
    }

    public void set(long[] array, int start, int rowStride) {
        if (longs != array) {
            longs = array;
        }
        offset = start;
        stride = rowStride;
    }
}
