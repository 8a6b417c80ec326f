package dev.tensite.cpu.kernel;

/** What a kernel works on. Each thread reuses one instance. */
public final class Arguments {
    public final Block out = new Block();
    public final Block x = new Block();
    public final Block y = new Block();
    public final Block z = new Block();

    /** The row that sums start from. */
    public final Block start = new Block();

    public int rows;
    public int columns;

    /** Offsets from the start of {@link #x} and {@link #y}, for elements that are not evenly spaced. */
    public int[] offsets = new int[0];

    /** A second stride of the operand that has one, and of the result. */
    public int gap;

    public int outGap;

    /** Along a line: the index under the first window's first tap. */
    public int first;

    /** The elements of a line, or the terms of a tile's panel that count. */
    public int extent;

    /** Whether {@link #z} is added to the result. */
    public boolean adds;

    /** Whether results are kept from {@link #low} to {@link #high}, which are not NaN. A result that is NaN stays so. */
    public boolean clamps;

    public float low;
    public float high;

    /** The number of terms in each sum. */
    public int depth;

    public float scalar;
    public boolean centred;

    /** A result within the bounds, if there are any. */
    float clamp(float result) {
        return clamps ? (result < low ? low : result > high ? high : result) : result;
    }

    public void clear() {
        out.clear();
        x.clear();
        y.clear();
        z.clear();
        start.clear();
    }
}
