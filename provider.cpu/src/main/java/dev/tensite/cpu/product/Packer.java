package dev.tensite.cpu.product;

import dev.tensite.cpu.kernel.Arguments;
import dev.tensite.cpu.kernel.Kernel;
import dev.tensite.cpu.kernel.KernelSpec;
import dev.tensite.cpu.kernel.Kernels;
import dev.tensite.cpu.memory.Layout;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Brings strided matrices into the form of a {@link PanelShape}. */
final class Packer {
    private final PanelShape shape;
    private final int rowStride;
    private final int columnStride;
    private final float scale;

    /** Set if whole rows of a full panel can be copied as they are. */
    private final @Nullable Kernel copy;

    /** For matrices that are packed once, and so are not worth a vector kernel. */
    Packer(PanelShape shape, Layout matrices) {
        this(shape, matrices, 1, null);
    }

    /** For matrices that are packed in every call, and multiplied by {@code scale} meanwhile. */
    Packer(PanelShape shape, Layout matrices, float scale, @Nullable Kernels kernels) {
        this.shape = shape;
        this.scale = scale;
        rowStride = matrices.stride(-2);
        columnStride = matrices.stride(-1);
        copy = kernels != null && columnStride == 1 && scale == 1
                ? kernels.get(
                        new KernelSpec.Strip(shape.width(0) / shape.geometry().lanes()))
                : null;
    }

    /** Packs a whole matrix. */
    void pack(Arguments a, float[] source, int at, float[] target, int base) {
        for (int column = 0; column < shape.columns(); column += shape.panelWidth()) {
            packPanel(a, source, at, target, base, column);
        }
    }

    /** Packs the panel that starts at a column. */
    void packPanel(Arguments a, float[] source, int at, float[] target, int base, int column) {
        int width = shape.width(column);
        int count = Math.min(width, shape.columns() - column);
        int gap = shape.gap();
        int streams = shape.geometry().streams();
        for (int chunk = 0; chunk < shape.chunks().count(); chunk++) {
            int terms = shape.chunks().size(chunk);
            int room = shape.geometry().padTerms(terms) / streams * width;
            for (int stream = 0; stream < streams; stream++) {
                int from = at + (shape.chunks().start(chunk) + stream) * rowStride + column * columnStride;
                int to = base + stream * gap + shape.start(chunk, column);
                a.rows = Math.ceilDiv(terms - stream, streams);
                // Stale values in unused lanes could be subnormal, which is slow on some processors.
                Arrays.fill(target, count < width ? to : to + a.rows * width, to + room, 0);
                a.x.set(source, from, streams * rowStride);
                a.out.set(target, to, width);
                if (copy != null && count == shape.width(0)) {
                    copy.run(a);
                } else {
                    gather(a, count);
                }
            }
        }
    }

    private void gather(Arguments a, int count) {
        float[] source = a.x.floats;
        float[] target = a.out.floats;
        for (int row = 0; row < a.rows; row++) {
            int from = a.x.offset + row * a.x.stride;
            int to = a.out.offset + row * a.out.stride;
            for (int i = 0; i < count; i++, from += columnStride) {
                target[to + i] = source[from] * scale;
            }
        }
    }
}
