package dev.tensite.cpu.product;

import dev.tensite.cpu.kernel.Arguments;
import dev.tensite.cpu.kernel.Geometry;
import dev.tensite.cpu.kernel.Kernel;
import dev.tensite.cpu.kernel.Kernels;
import dev.tensite.cpu.kernel.MapOp;
import dev.tensite.cpu.memory.Frame;
import dev.tensite.cpu.memory.Layout;
import dev.tensite.cpu.memory.Region;
import dev.tensite.cpu.memory.Scratch;

/** A left operand whose rows lie anywhere, each with its terms side by side. */
public final class StridedRows implements Left {
    /** Shorter rows are copied faster by one kernel call than by a call for each. */
    private static final int SHORT_ROW = 128;

    private final Region region;
    private final Layout starts;
    private final int rowsPerBatch;
    private final Geometry geometry;
    private final Kernel copy;

    /** The position of each row is in {@code starts}, those of one batch after those of another. */
    public StridedRows(Kernels kernels, Region region, Layout starts, int rowsPerBatch) {
        this.region = region;
        this.starts = starts.merged();
        this.rowsPerBatch = rowsPerBatch;
        geometry = kernels.geometry();
        copy = kernels.map(MapOp.COPY);
    }

    @Override
    public void copy(Frame frame, Scratch scratch, int batch, int row, int rows, int firstTerm, int terms) {
        Arguments a = scratch.loading;
        float[] source = region.floats(frame);
        int run = starts.extent(-1);
        int stride = starts.stride(-1);
        int next = batch * rowsPerBatch + row;
        int end = next + rows;
        while (next < end) {
            int count = Math.min(end - next, run - next % run);
            int from = region.base() + starts.offsetOf(next) + firstTerm;
            if (terms < SHORT_ROW) {
                a.x.set(source, from, stride);
                a.rows = count;
                a.columns = geometry.pad(terms);
                copy.run(a);
            } else {
                for (int i = 0; i < count; i++) {
                    System.arraycopy(source, from + i * stride, a.out.floats, a.out.offset + i * a.out.stride, terms);
                }
            }
            a.out.offset += count * a.out.stride;
            next += count;
        }
    }
}
