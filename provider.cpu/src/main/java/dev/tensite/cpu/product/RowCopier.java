package dev.tensite.cpu.product;

import dev.tensite.cpu.kernel.Arguments;
import dev.tensite.cpu.kernel.Geometry;
import dev.tensite.cpu.kernel.Kernel;
import dev.tensite.cpu.kernel.Kernels;
import dev.tensite.cpu.kernel.MapOp;

/** Copies evenly spaced rows into the left block of a product. */
public final class RowCopier {
    /** Shorter rows are copied faster by one kernel call than by a call for each. */
    private static final int SHORT_ROW = 64;

    private final Geometry geometry;
    private final Kernel copy;

    public RowCopier(Kernels kernels) {
        geometry = kernels.geometry();
        copy = kernels.map(MapOp.COPY);
    }

    /** Copies to {@code a.out}, and may read and write up to a vector beyond each row. */
    public void copy(Arguments a, float[] source, int from, int stride, int rows, int length) {
        if (length < SHORT_ROW) {
            a.x.set(source, from, stride);
            a.rows = rows;
            a.columns = geometry.pad(length);
            copy.run(a);
            return;
        }
        for (int i = 0; i < rows; i++) {
            System.arraycopy(source, from + i * stride, a.out.floats, a.out.offset + i * a.out.stride, length);
        }
    }
}
