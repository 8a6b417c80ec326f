package dev.tensite.cpu.product;

import dev.tensite.cpu.kernel.Arguments;
import dev.tensite.cpu.kernel.Kernels;
import dev.tensite.cpu.memory.Frame;
import dev.tensite.cpu.memory.Layout;
import dev.tensite.cpu.memory.Region;
import dev.tensite.cpu.memory.Scratch;

/** A left operand whose rows lie anywhere, each with its terms side by side. */
public final class StridedRows implements Left {
    private final Region region;
    private final Layout starts;
    private final int rowsPerBatch;
    private final RowCopier copier;

    /** The position of each row is in {@code starts}, those of one batch after those of another. */
    public StridedRows(Kernels kernels, Region region, Layout starts, int rowsPerBatch) {
        this.region = region;
        this.starts = starts.merged();
        this.rowsPerBatch = rowsPerBatch;
        copier = new RowCopier(kernels);
    }

    @Override
    public void copy(Frame frame, Scratch scratch, int batch, int row, int rows, int firstTerm, int terms) {
        Arguments a = scratch.loading;
        int run = starts.extent(-1);
        int next = batch * rowsPerBatch + row;
        int end = next + rows;
        while (next < end) {
            int count = Math.min(end - next, run - next % run);
            int from = region.base() + starts.offsetOf(next) + firstTerm;
            copier.copy(a, region.floats(frame), from, starts.stride(-1), count, terms);
            a.out.offset += count * a.out.stride;
            next += count;
        }
    }
}
