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

    /** Along a line: the index under the first window's first tap, and the number of elements. */
    public int first;

    public int extent;

    /** Whether {@link #z} is added to the result. */
    public boolean adds;

    /** The number of terms in each sum. */
    public int depth;

    public float scalar;
    public boolean centred;

    public void clear() {
        out.clear();
        x.clear();
        y.clear();
        z.clear();
        start.clear();
    }
}
