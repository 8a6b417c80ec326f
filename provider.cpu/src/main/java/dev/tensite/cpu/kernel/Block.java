package dev.tensite.cpu.kernel;

/** Rows of adjacent elements in an array. A stride of 0 repeats one row. Mutable, so that warm calls allocate nothing. */
public final class Block {
    /** Kernels may read this many elements past a row's end, so every array has them to spare. */
    public static final int SLACK = 16;

    public float[] floats = new float[0];
    public long[] longs = new long[0];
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

    public void set(long[] array, int start, int rowStride) {
        if (longs != array) {
            longs = array;
        }
        offset = start;
        stride = rowStride;
    }
}
