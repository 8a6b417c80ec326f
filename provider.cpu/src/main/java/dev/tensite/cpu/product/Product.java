package dev.tensite.cpu.product;

import dev.tensite.cpu.command.Assembly;
import dev.tensite.cpu.command.ParallelCommand;
import dev.tensite.cpu.command.Split;
import dev.tensite.cpu.kernel.Arguments;
import dev.tensite.cpu.memory.Frame;
import dev.tensite.cpu.memory.Scratch;
import dev.tensite.cpu.pipeline.Destination;

/** A batch of matrix products, in blocks that stay in the second-level cache until their epilogue is done. */
public final class Product extends ParallelCommand {
    /**
     * How the results of the batches are arranged in the matrix that the epilogue sees.
     *
     * @param sideBySide true for the groups of a convolution; otherwise batches lie below one another
     */
    public record Batches(int count, int rows, boolean sideBySide) {}

    /** The widths of layers are mostly multiples of this, and few lengths are. */
    private static final int USUAL_STRIDES = 64;

    private final Left left;
    private final Panels right;
    private final Batches batches;
    private final boolean longSums;
    private final Destination destination;
    private final Tiling tiling;
    private final int chunks;

    private final Blocking blocking;

    /**
     * Makes the next command of an assembly.
     *
     * @param longSums whether the epilogue gets longs, added up from the exact sums of the chunks
     */
    public Product(
            Assembly assembly, Left left, Panels right, Batches batches, boolean longSums, Destination destination) {
        this.left = left;
        this.right = right;
        this.batches = batches;
        this.longSums = longSums;
        this.destination = destination;
        PanelShape shape = right.shape();
        chunks = shape.chunks().count();

        blocking = Blocking.of(batches.rows, right, !left.isInPlace(), batches.count, assembly.threads());
        // Without weights the stride may follow a sequence's length, and a tile for each would use up the special ones.
        boolean passing = right.isPackedInCall() && left.isInPlace() && left.stride() % USUAL_STRIDES != 0;
        tiling = passing
                ? new Tiling(assembly.kernels(), shape, blocking.rows(), 0)
                : new Tiling(assembly.kernels(), shape, blocking.rows(), left, destination.clamps());
    }

    @Override
    protected int tasks() {
        return batches.count * blocking.tasks();
    }

    @Override
    protected void runTask(Frame frame, int task, Scratch scratch) {
        Split rows = blocking.rows();
        Split columns = blocking.columns();
        int batch = task / blocking.tasks();
        int band = blocking.band(task % blocking.tasks());
        int strip = blocking.strip(task % blocking.tasks());
        int row = rows.start(band);
        int height = rows.size(band);
        int column = columns.start(strip);
        int width = columns.size(strip);
        int resultRow = batches.sideBySide ? row : batch * batches.rows + row;
        int resultColumn = batches.sideBySide ? batch * columns.total() + column : column;

        Arguments a = scratch.arguments;
        destination.open(frame, scratch, resultRow, height, resultColumn, width);
        a.out.follow(scratch.tile, false);
        destination.pointAtStart(a.start, frame, scratch, resultColumn, width);
        a.adds = destination.pointAtAddend(a.z, frame, resultRow, resultColumn);

        for (int chunk = 0; chunk < chunks; chunk++) {
            if (chunks > 1 || !scratch.holdsLeft(frame, batch * rows.count() + band)) {
                tiling.load(frame, scratch, left, batch, row, height, chunk);
            }
            if (chunk == 1 && !longSums) {
                Tiling.resume(a, scratch, width);
            }
            right.load(frame, scratch, batch, chunk, column, width);
            destination.bound(a);
            a.clamps &= chunk == chunks - 1;
            tiling.multiply(a, height, chunk, width);
            if (longSums) {
                addToLongs(scratch, a.out.floats, height * a.out.stride, chunk == 0);
            }
        }
        destination.finish(frame, scratch, resultRow, height, resultColumn, width);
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
