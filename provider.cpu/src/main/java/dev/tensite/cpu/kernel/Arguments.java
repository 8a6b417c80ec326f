package dev.tensite.cpu.kernel;

/** What a kernel works on. Each thread reuses one instance. */
public final class Arguments {
    public Block out = new Block();
    public Block x = new Block();
    public Block y = new Block();
    public Block z = new Block();
    public int rows;
    public int columns;

    /** Offsets from the start of {@link #x}, where its rows are not evenly spaced. */
    public int[] offsets = new int[0];

    /** The first entry of {@link #offsets} to use. */
    public int first;

    /** The number of terms in each sum. */
    public int depth;

    public float scalar;
}
