package dev.tensite.cpu.kernel;

/**
 * The sizes that follow from the processor's vectors. Plain and vector kernels share them, and so share packed weights.
 *
 * @param lanes floats in a vector
 * @param tileVectors vectors in a row of the widest register tile
 */
public record Geometry(int lanes, int tileVectors) {
    /** Rows of the tallest register tile. Shorter tiles have any even number. */
    public static final int TILE_ROWS = 6;

    /** The most terms that one call of a tile sums: a panel's share of them then fits the first-level cache. */
    public static final int LEFT_TERMS = 384;

    /** The distance between rows of a tile's left operand. An odd number of cache lines spreads them over the sets. */
    public static final int LEFT_STRIDE = LEFT_TERMS + 16;

    /** Six rows of four vectors need 32 registers, which x86 has only with AVX-512. */
    public static Geometry of(int lanes) {
        boolean x86 = System.getProperty("os.arch", "").matches("amd64|x86.*");
        return new Geometry(lanes, x86 && lanes < 16 ? 2 : 4);
    }

    /** How far each of the three streams of a fetching tile moves for one term. Two tiles fetch as much as one reads. */
    public static int fetchStep(int width) {
        return Math.ceilDiv(width, 6);
    }

    /** Columns in a full panel of packed weights. */
    public int panelWidth() {
        return lanes * tileVectors;
    }

    /** Rounds up to whole vectors. */
    public int pad(int columns) {
        return (columns + lanes - 1) & -lanes;
    }
}
