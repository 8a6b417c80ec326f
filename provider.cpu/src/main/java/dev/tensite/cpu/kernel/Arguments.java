package dev.tensite.cpu.kernel;

/** What a kernel works on. Each thread reuses one instance. */
public final class Arguments {
    public final Block out = new Block();
    public final Block x = new Block();
    public final Block y = new Block();
    public final Block z = new Block();
    public int rows;
    public int columns;

    /** Offsets from the start of {@link #x}, where its rows are not evenly spaced. */
    public int[] offsets = new int[0];

    /** The first entry of {@link #offsets} to use. */
    public int first;

    /** The number of terms in each sum. */
    public int depth;

    public float scalar;
    public boolean centred;

    public void clear() {
        out.clear();
        x.clear();
        y.clear();
        z.clear();
    }
}
