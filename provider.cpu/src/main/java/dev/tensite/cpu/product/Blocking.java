package dev.tensite.cpu.product;

import dev.tensite.cpu.command.Split;
import dev.tensite.cpu.kernel.Geometry;

/**
 * How one product is cut into tasks. Each thread starts on a run of them. What one core has written is slow to reach
 * another, so a run should have the rows that the same thread had in the commands before, or the columns that it packed.
 *
 * @param downwards whether successive tasks go down a strip of columns, and not along a band of rows
 */
record Blocking(Split rows, Split columns, boolean downwards) {
    /** Elements of a chunk of the left block, which should stay in the second-level cache. */
    private static final int LEFT_BLOCK = 66_000;

    private static final int MOST_ROWS = 192;

    /** Elements of the left operand and the results in a band that fits the first-level cache. */
    private static final int SHORT_BAND = 6144;

    /** Elements of the results of one task. */
    private static final int TILE = 16_384;

    /** A right operand of this size stays in the second-level cache from one band to the next. */
    private static final int RESIDENT = 1 << 16;

    /** Multiply-adds below which a task is not worth handing to another thread. */
    private static final int SMALLEST_TASK = 200_000;

    private static final int TASKS_PER_THREAD = 4;

    /** With this many rows to itself, a thread had better read all weights than the other threads' rows. */
    private static final int OWN_ROWS = 32;

    /** The same for weights that are {@link #RESIDENT}. */
    private static final int OWN_ROWS_IF_SMALL = 8;

    /** From this many bands for each thread on, one more or less does not matter. */
    private static final int MANY_BANDS = 8;

    /**
     * Cuts each of several products.
     *
     * @param copied whether the left operand has to be copied, which each task does anew for all but a single chunk
     */
    static Blocking of(int rowCount, Panels right, boolean copied, int batches, int threads) {
        PanelShape shape = right.shape();
        int width = shape.panelWidth();
        int sharing = Math.ceilDiv(threads, batches);
        boolean ownColumns = right.isPackedInCall() && sharing > 1 && shape.columns() >= 4 * width * sharing;
        double work = (double) Math.max(rowCount, Geometry.TILE_ROWS) * shape.size();
        Split rows = bands(rowCount, right);
        int ownRows = shape.size() <= RESIDENT && work >= 2 * SMALLEST_TASK ? OWN_ROWS_IF_SMALL : OWN_ROWS;
        if (!ownColumns && rowCount >= sharing * ownRows && rows.count() < sharing * MANY_BANDS) {
            int pieces = Math.ceilDiv(rows.count(), sharing) * sharing;
            rows = Split.into(rowCount, pieces, pieces == sharing ? 1 : Geometry.TILE_ROWS);
        }
        // With several chunks, each task starts new streams of weights, so tasks are larger.
        boolean single = shape.chunks().count() == 1;
        int results = single ? TILE : (copied ? 16 : 2) * TILE;
        int widest = right.isPackedByTasks() ? Tiling.GROUP / shape.chunks().step() : Integer.MAX_VALUE;
        int strips = Split.atMost(shape.columns(), Math.min(results / rows.size(0), widest), width)
                .count();

        int wanted = threads == 1 ? 1 : Math.ceilDiv((copied && !single ? 2 : TASKS_PER_THREAD) * threads, batches);
        wanted = (int) Math.min(wanted, work / SMALLEST_TASK);
        strips = Math.max(strips, Math.ceilDiv(wanted, rows.count()));
        if (ownColumns || (strips > 1 && rows.count() == 1)) {
            strips = Math.ceilDiv(strips, sharing) * sharing;
        }
        Split columns = Split.into(shape.columns(), strips, width);
        if (rows.count() * columns.count() < wanted / 2) {
            int pieces = Math.min(Math.ceilDiv(wanted / 2, columns.count()), rowCount / (2 * Geometry.TILE_ROWS));
            rows = Split.into(rowCount, Math.max(pieces, rows.count()), Geometry.TILE_ROWS);
        }
        return new Blocking(rows, columns, ownColumns);
    }

    /** The bands that suit the caches. */
    private static Split bands(int rowCount, Panels right) {
        PanelShape shape = right.shape();
        int most = Math.min(LEFT_BLOCK / shape.chunks().step(), MOST_ROWS);
        if (right.isPackedByTasks()) {
            most = rowCount;
        } else if (shape.size() <= RESIDENT) {
            // Then short bands of whole rows keep the results in the nearest cache, and read and write memory in order.
            most = Math.clamp(SHORT_BAND / (shape.depth() + shape.columns()), 4 * Geometry.TILE_ROWS, most);
        }
        // A slightly taller band is better than streaming the right operand twice.
        return Split.atMost(
                rowCount, rowCount < most * 3 / 2 ? rowCount + Geometry.TILE_ROWS : most, Geometry.TILE_ROWS);
    }

    int tasks() {
        return rows.count() * columns.count();
    }

    int band(int task) {
        return downwards ? task % rows.count() : task / columns.count();
    }

    int strip(int task) {
        return downwards ? task / rows.count() : task % columns.count();
    }
}
