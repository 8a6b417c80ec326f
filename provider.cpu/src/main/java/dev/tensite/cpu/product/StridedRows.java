package dev.tensite.cpu.product;

import dev.tensite.cpu.kernel.Arguments;
import dev.tensite.cpu.kernel.Block;
import dev.tensite.cpu.kernel.Kernels;
import dev.tensite.cpu.memory.Frame;
import dev.tensite.cpu.memory.Layout;
import dev.tensite.cpu.memory.Region;
import dev.tensite.cpu.memory.Scratch;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A left operand whose rows lie anywhere, each with its terms side by side. */
public final class StridedRows implements Left {
    /** Rows that are a multiple of this apart compete for the same sets of the first-level cache. */
    private static final int PAGE = 1024;

    /** With this many columns to serve, a copy of such rows costs less than the misses. */
    private static final int WORTH_COPYING = 256;

    private final Region region;
    private final Layout starts;
    private final int rowsPerBatch;

    /** Null if tiles read the rows where they lie. */
    private final @Nullable RowCopier copier;

    /** The position of each row is in {@code starts}, those of one batch after those of another. */
    public StridedRows(Kernels kernels, Region region, Layout starts, int rowsPerBatch, PanelShape right) {
        this.region = region;
        this.starts = starts.merged();
        this.rowsPerBatch = rowsPerBatch;
        boolean whole = right.depth() == right.geometry().padTerms(right.depth());
        boolean crowded = this.starts.stride(-1) % PAGE == 0 && right.columns() >= WORTH_COPYING && rowsPerBatch > 1;
        boolean inPlace = whole && !crowded && this.starts.extent(-1) % rowsPerBatch == 0;
        if (inPlace) {
            copier = null;
        } else {
            copier = region.isBorrowed() ? RowCopier.exact(kernels) : new RowCopier(kernels, right.depth());
        }
    }

    @Override
    public boolean isInPlace() {
        return copier == null;
    }

    @Override
    public int stride() {
        return starts.stride(-1);
    }

    @Override
    public void point(Block block, Frame frame, int batch, int row, int firstTerm) {
        region.point(block, frame, starts.offsetOf(batch * rowsPerBatch + row) + firstTerm, starts.stride(-1));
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
            Objects.requireNonNull(copier).copy(a, region.floats(frame), from, starts.stride(-1), count, terms);
            a.out.offset += count * a.out.stride;
            next += count;
        }
    }
}
