package dev.tensite.cpu.product;

import dev.tensite.cpu.command.Split;
import dev.tensite.cpu.kernel.Geometry;

/**
 * How one product is cut into tasks.
 *
 * @param chunks how many chunks of terms a band of rows holds at once
 */
record Blocking(Split rows, Split columns, int chunks) {
    /** Elements of the left block, which has to stay in the second-level cache. */
    private static final int LEFT_BLOCK = 66_000;

    /** With fewer rows, streaming the right operand once for each band would take longer than computing. */
    private static final int FEWEST_ROWS = 42;

    private static final int MOST_ROWS = 144;

    /** Elements of the left operand and the results in a band that fits the first-level cache. */
    private static final int SHORT_BAND = 6144;

    /** Elements of the results of one task. */
    private static final int TILE = 16_384;

    /** A right operand of this size stays in the second-level cache from one band to the next. */
    private static final int RESIDENT = 1 << 16;

    /** Multiply-adds below which a task is not worth handing to another thread. */
    private static final int SMALLEST_TASK = 200_000;

    private static final int TASKS_PER_THREAD = 8;

    static Blocking of(int rowCount, PanelShape shape, Split terms, int mostChunks, int batches, int threads) {
        int width = shape.geometry().panelWidth();
        int depth = shape.depth();
        int most = Math.clamp(LEFT_BLOCK / depth, FEWEST_ROWS, MOST_ROWS);
        if (shape.size() <= RESIDENT) {
            // Then short bands of whole rows keep the results in the nearest cache, and read and write memory in order.
            most = Math.clamp(SHORT_BAND / (depth + shape.columns()), 4 * Geometry.TILE_ROWS, most);
        }
        // A slightly taller band is better than streaming the right operand twice.
        Split rows = Split.atMost(
                rowCount, rowCount < most * 3 / 2 ? rowCount + Geometry.TILE_ROWS : most, Geometry.TILE_ROWS);
        int chunks =
                Math.clamp(LEFT_BLOCK * 3 / 2 / (rows.size(0) * terms.step()), 1, Math.min(terms.count(), mostChunks));

        // A band that is held whole serves a thread's next task too. One that is not is copied anew by each task.
        boolean held = chunks == terms.count();
        Split columns = Split.atMost(shape.columns(), (held ? TILE : 2 * TILE) / rows.size(0), width);
        double work = (double) Math.max(rowCount, Geometry.TILE_ROWS) * shape.size();
        int wanted = threads == 1 ? 1 : Math.ceilDiv((held ? TASKS_PER_THREAD : 2) * threads, batches);
        wanted = (int) Math.min(wanted, work / SMALLEST_TASK);
        if (rows.count() * columns.count() < wanted) {
            columns = Split.into(shape.columns(), Math.ceilDiv(wanted, rows.count()), width);
        }
        if (rows.count() * columns.count() < wanted / 2) {
            int pieces = Math.min(Math.ceilDiv(wanted / 2, columns.count()), rowCount / (2 * Geometry.TILE_ROWS));
            rows = Split.into(rowCount, Math.max(pieces, rows.count()), Geometry.TILE_ROWS);
        }
        return new Blocking(rows, columns, chunks);
    }
}
