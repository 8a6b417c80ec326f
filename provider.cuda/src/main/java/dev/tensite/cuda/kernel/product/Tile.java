package dev.tensite.cuda.kernel.product;

import dev.tensite.cuda.kernel.call.Routine;
import java.util.List;
import java.util.stream.Stream;

/** The part of a product that one block computes, and how its 256 threads share it. */
public enum Tile {
    /** For products too small to fill the device otherwise. Four groups of threads each take a quarter of the depth. */
    SMALL(32, 32, 64, 1, 0.4),
    /** For few filters over many pixels. */
    FLAT(32, 128, 32, 1, 0.55),
    MEDIUM(64, 64, 16, 1, 0.62),
    /** Each thread keeps 8 x 8 sums, so it does 16 multiplications per read of shared memory. */
    LARGE(128, 128, 8, 2, 0.8);

    /** Elements that are loaded, stored and multiplied together. */
    static final int QUAD = 4;

    /** What storing a result costs, in steps of depth. */
    private static final int EPILOGUE_COST = 24;

    final int rows;
    final int columns;
    final int depth;
    /** The quads that a thread has along each side. */
    final int quads;
    /** The share of the peak rate that the ratio of reads to multiplications suggests. It is an estimate. */
    private final double efficiency;

    Tile(int rows, int columns, int depth, int quads, double efficiency) {
        this.rows = rows;
        this.columns = columns;
        this.depth = depth;
        this.quads = quads;
        this.efficiency = efficiency;
    }

    int threadsDown() {
        return rows / (QUAD * quads);
    }

    int threadsAcross() {
        return columns / (QUAD * quads);
    }

    /** The groups of threads that split each step of depth. */
    int slices() {
        return Routine.THREADS / (threadsDown() * threadsAcross());
    }

    /** The tiles for any number of rows. */
    public static List<Tile> forColumns(int columns) {
        return Stream.of(SMALL, MEDIUM, LARGE)
                .filter(tile -> tile == SMALL || columns > tile.columns / 2)
                .toList();
    }

    /** The tiles for any number of columns. */
    public static List<Tile> forRows(int rows) {
        return Stream.of(values())
                .filter(tile -> tile == SMALL || (tile == FLAT ? rows % MEDIUM.rows != 0 : rows > tile.rows / 2))
                .toList();
    }

    /** The time of the busiest multiprocessor, in arbitrary units. */
    double cost(int batches, int allRows, int allColumns, int allDepth, int multiprocessors) {
        long blocks = (long) batches * Math.ceilDiv(allRows, rows) * Math.ceilDiv(allColumns, columns);
        double steps = (double) Math.ceilDiv(allDepth, depth) * depth / efficiency + EPILOGUE_COST;
        return steps * rows * columns * (double) Math.ceilDiv(blocks, multiprocessors);
    }
}
