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
    private static final int LEFT_BLOCK = Integer.getInteger("lb", 66_000);

    /** With fewer rows, streaming the right operand once for each band would take longer than computing. */
    private static final int FEWEST_ROWS = Integer.getInteger("fr", 42);

    /** Elements of the results of one task. */
    private static final int TILE = Integer.getInteger("tile", 8192);

    /** A block of a product with so little depth and width that it can stay in the first-level cache. */
    private static final int SMALL_BLOCK = 6144;

    /** Multiply-adds below which a task is not worth handing to another thread. */
    private static final int SMALLEST_TASK = 200_000;

    private static final int TASKS_PER_THREAD = 8;

    static Blocking of(int rowCount, PanelShape shape, Split terms, int mostChunks, int batches, int threads) {
        int width = shape.geometry().panelWidth();
        int depth = shape.depth();
        int most = Math.clamp(LEFT_BLOCK / depth, FEWEST_ROWS, 24 * Geometry.TILE_ROWS);
        if (shape.size() < SMALL_BLOCK) {
            most = Math.clamp(SMALL_BLOCK / (depth + shape.columns()), 4 * Geometry.TILE_ROWS, most);
        }
        // A slightly taller band is better than streaming the right operand twice.
        Split rows = Split.atMost(rowCount, rowCount < most * 3 / 2 ? rowCount + Geometry.TILE_ROWS : most, Geometry.TILE_ROWS);
        int chunks = Math.clamp(LEFT_BLOCK * 3 / 2 / (rows.size(0) * terms.step()), 1, Math.min(terms.count(), mostChunks));

        // A band that is held whole serves a thread's next task too. One that is not is copied anew by each task.
        boolean held = chunks == terms.count();
        Split columns = Split.atMost(shape.columns(), (held ? TILE : 4 * TILE) / rows.size(0), width);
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
