package dev.tensite.cpu.product;

import dev.tensite.cpu.command.Assembly;
import dev.tensite.cpu.command.ParallelCommand;
import dev.tensite.cpu.command.Split;
import dev.tensite.cpu.kernel.Arguments;
import dev.tensite.cpu.kernel.Geometry;
import dev.tensite.cpu.memory.Frame;
import dev.tensite.cpu.memory.Placed;
import dev.tensite.cpu.memory.Scratch;
import dev.tensite.cpu.pipeline.Pipeline;
import org.jspecify.annotations.Nullable;

/** A batch of matrix products, in blocks that stay in the second-level cache until their epilogue is done. */
public final class Product extends ParallelCommand {
    /** This many products of centred bytes add up exactly in a float. */
    private static final int EXACT_TERMS = 256;

    /**
     * How the results of the batches are arranged in the matrix that the epilogue sees.
     *
     * @param sideBySide true for the groups of a convolution; otherwise batches lie below one another
     */
    public record Batches(int count, int rows, boolean sideBySide) {}

    private final Left left;
    private final Panels right;
    private final Batches batches;
    private final @Nullable Placed bias;
    private final boolean longSums;
    private final Pipeline epilogue;
    private final Tiling tiling;
    private final int heldChunks;
    private final Split rows;
    private final Split columns;

    /**
     * Makes the next command of an assembly.
     *
     * @param longSums whether the epilogue gets longs, added up from exact partial sums
     */
    public Product(
            Assembly assembly,
            Left left,
            Panels right,
            Batches batches,
            @Nullable Placed bias,
            boolean longSums,
            Pipeline epilogue) {
        this.left = left;
        this.right = right;
        this.batches = batches;
        this.bias = bias;
        this.longSums = longSums;
        this.epilogue = epilogue;
        PanelShape shape = right.shape();
        tiling = new Tiling(
                assembly.kernels(),
                shape,
                longSums ? Math.min(EXACT_TERMS, Geometry.LEFT_TERMS) : Geometry.LEFT_TERMS,
                1);
        int mostChunks = longSums ? 1 : Integer.MAX_VALUE;
        Blocking blocking =
                Blocking.of(batches.rows, shape, tiling.chunks(), mostChunks, batches.count, assembly.threads());
        rows = blocking.rows();
        columns = blocking.columns();
        heldChunks = blocking.chunks();
    }

    @Override
    protected int tasks() {
        return batches.count * rows.count() * columns.count();
    }

    @Override
    protected void runTask(Frame frame, int task, Scratch scratch) {
        int batch = task / columns.count() / rows.count();
        int band = task / columns.count() % rows.count();
        int strip = task % columns.count();
        int row = rows.start(band);
        int height = rows.size(band);
        int column = columns.start(strip);
        int width = columns.size(strip);
        int resultRow = batches.sideBySide ? row : batch * batches.rows + row;
        int resultColumn = batches.sideBySide ? batch * columns.total() + column : column;

        Arguments a = scratch.arguments;
        int stride = right.shape().geometry().pad(width);
        float[] tile = scratch.floats(Scratch.Use.TILE, (height + 1) * stride);
        scratch.tile.set(tile, 0, stride);
        int chunks = tiling.chunks().count();
        for (int first = 0; first < chunks; first += heldChunks) {
            int end = Math.min(chunks, first + heldChunks);
            if (!scratch.holdsLeft(frame, task / columns.count()) || heldChunks < chunks) {
                tiling.load(frame, scratch, left, batch, row, height, first, end);
            }
            if (first == 0 || longSums) {
                Tiling.start(frame, tile, 0, height, stride, bias, resultColumn);
            }
            right.region().point(a.y, frame, right.batches().offsetOf(batch), 0);
            a.x.offset = 0;
            a.out.set(tile, 0, stride);
            tiling.multiply(a, height, first, end, column, width);
            if (longSums) {
                addToLongs(scratch, tile, height * stride, first == 0);
            }
        }
        epilogue.run(frame, scratch, resultRow, height, resultColumn, width, true);
    }

    private static void addToLongs(Scratch scratch, float[] partial, int count, boolean first) {
        long[] sums = scratch.longs(Scratch.Use.TILE, count);
        for (int i = 0; i < count; i++) {
            // Wraps as int32 does.
            int sum = (first ? 0 : (int) sums[i]) + (int) partial[i];
            sums[i] = sum;
        }
        scratch.tile.set(sums, 0, scratch.tile.stride);
    }
}
