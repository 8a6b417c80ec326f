package dev.tensite.cuda.kernel.product;

import java.util.Comparator;
import java.util.stream.IntStream;

/**
 * A cut of a product's depth. A deep product with a small result has too few tiles for the device, and each block would
 * wait for memory at every step of a long walk. With a block for each part of each tile, they walk side by side.
 *
 * @param depth that of every part but the last, in whole steps of {@link #TILE}
 */
public record Parts(int count, int depth) {
    /** Products that take a larger tile have enough blocks. */
    static final Tile TILE = Tile.SMALL;

    private static final int MOST = 8;

    /** Estimates, in steps: a block's start and end, and the launch that adds the parts. */
    private static final int BLOCK_COST = 2;

    private static final int ADDING_COST = 6;

    /** Whether a result of any size could gain from a cut. */
    public static boolean mayHelp(int allDepth) {
        return Math.ceilDiv(allDepth, TILE.depth) > ADDING_COST + BLOCK_COST;
    }

    /** The cut with the least estimated time on the busiest multiprocessor, which may be into one part. */
    static Parts best(long tiles, int allDepth, int multiprocessors) {
        int steps = Math.ceilDiv(allDepth, TILE.depth);
        // With more tiles there is little to gain, and the parts' sums would be much to write and read again.
        int most = tiles < 2L * multiprocessors ? MOST : 1;
        return IntStream.rangeClosed(1, most)
                .map(count -> Math.ceilDiv(steps, count))
                .mapToObj(each -> new Parts(Math.ceilDiv(steps, each), each * TILE.depth))
                .min(Comparator.comparingLong(parts -> parts.cost(tiles, multiprocessors)))
                .orElseThrow();
    }

    private long cost(long tiles, int multiprocessors) {
        long turns = Math.ceilDiv(tiles * count, multiprocessors);
        return turns * (depth / TILE.depth + BLOCK_COST) + (count > 1 ? ADDING_COST : 0);
    }
}
