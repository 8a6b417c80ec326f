package dev.tensite.cpu.kernel;

/**
 * The sizes that follow from the processor's vectors. Plain and vector kernels share them, and so share packed weights.
 *
 * @param lanes floats in a vector
 * @param tileVectors vectors in a row of the widest register tile
 */
public record Geometry(int lanes, int tileVectors) {
    /** Rows of the tallest register tile. */
    public static final int TILE_ROWS = 6;

    public static final boolean IS_X86 = System.getProperty("os.arch", "").matches("amd64|x86.*");

    /** Floats in a cache line. */
    private static final int LINE = 16;

    /** Six rows of four vectors need 32 registers, which x86 has only with AVX-512. */
    public static Geometry of(int lanes) {

        return new Geometry(lanes, IS_X86 && lanes < 16 ? 2 : 4);
    }

    /**
     * A tile reads its right operand from this many places in turn. Java has no prefetch instruction, and the processor's
     * own prefetcher stalls at every page of a single stream; with several, weights arrive from memory while it computes.
     * A trip of the tile's loop takes a term from each, and the first compiler gives up on the widest tile with four.
     */
    public int streams() {
        return 8 / tileVectors;
    }

    /** Rounds up to whole trips of a tile's loop. */
    public int padTerms(int terms) {
        return (terms + streams() - 1) & -streams();
    }

    /** Vector registers. */
    public int registers() {
        return 8 * tileVectors;
    }

    /** Columns in a full panel of packed weights. */
    public int panelWidth() {
        return lanes * tileVectors;
    }

    /**
     * Vectors in a full panel of a matrix with this many columns. With 16 registers, three vectors make one panel: as two,
     * a third of the work would go to a tile of one vector, which spends its time on loading.
     */
    public int panelVectors(int columns) {
        return pad(columns) == 3 * lanes ? 3 : tileVectors;
    }

    /** Rows of the tallest tile of some vectors whose sums and operands fit the registers. */
    public int tileRows(int vectors) {
        return Math.min(TILE_ROWS, (registers() - 1) / vectors - 1);
    }

    /** Rounds up to whole vectors. */
    public int pad(int columns) {
        return (columns + lanes - 1) & -lanes;
    }

    /** Rounds up to an odd number of cache lines. Rows that far apart do not compete for the same sets of a cache. */
    public static int spread(int length) {
        return Math.multiplyExact(Math.ceilDiv(length, LINE) | 1, LINE);
    }
}
