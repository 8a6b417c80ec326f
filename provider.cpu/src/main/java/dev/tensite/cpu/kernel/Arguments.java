package dev.tensite.cpu.kernel;

/** What a kernel works on. Each thread reuses one instance. */
public final class Arguments {
    public final Block out = new Block();
    public final Block x = new Block();
    public final Block y = new Block();
    public final Block z = new Block();
    public int rows;
    public int columns;

    /** Offsets from the start of {@link #x} and {@link #y}, for elements that are not evenly spaced. */
    public int[] offsets = new int[0];

    /** Where in the array of {@link #y} to fetch data for later calls. */
    public int ahead;

    /** Depends on what was fetched, so that the compiler cannot drop the fetching. */
    public int touched;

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
