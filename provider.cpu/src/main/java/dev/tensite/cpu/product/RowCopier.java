package dev.tensite.cpu.product;

import dev.tensite.cpu.kernel.Arguments;
import dev.tensite.cpu.kernel.Kernel;
import dev.tensite.cpu.kernel.KernelSpec;
import dev.tensite.cpu.kernel.Kernels;
import org.jspecify.annotations.Nullable;

/** Copies evenly spaced rows into the left block of a product. */
public final class RowCopier {
    private final int lanes;

    /** By the number of vectors. */
    private final @Nullable Kernel[] strips = new Kernel[KernelSpec.Strip.MOST_VECTORS + 1];

    /** For rows that mostly have the given length. Short ones are copied faster by one kernel call than by a call each. */
    public RowCopier(Kernels kernels, int length) {
        lanes = kernels.geometry().lanes();
        int vectors = Math.ceilDiv(length, lanes);
        if (vectors < strips.length) {
            strips[vectors] = kernels.get(new KernelSpec.Strip(vectors));
        }
    }

    /** One that reads nothing beyond a row. */
    static RowCopier exact(Kernels kernels) {
        return new RowCopier(kernels, Integer.MAX_VALUE);
    }

    /** Copies to {@code a.out}, and may read and write up to a vector beyond each row. */
    public void copy(Arguments a, float[] source, int from, int stride, int rows, int length) {
        int vectors = Math.ceilDiv(length, lanes);
        Kernel strip = vectors < strips.length ? strips[vectors] : null;
        if (strip != null) {
            a.x.set(source, from, stride);
            a.rows = rows;
            strip.run(a);
            return;
        }
        for (int i = 0; i < rows; i++) {
            System.arraycopy(source, from + i * stride, a.out.floats, a.out.offset + i * a.out.stride, length);
        }
    }
}
