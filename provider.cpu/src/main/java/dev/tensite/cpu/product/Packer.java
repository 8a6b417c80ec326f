package dev.tensite.cpu.product;

import dev.tensite.cpu.kernel.Arguments;
import dev.tensite.cpu.kernel.Kernel;
import dev.tensite.cpu.kernel.KernelSpec;
import dev.tensite.cpu.kernel.Kernels;
import dev.tensite.cpu.memory.Layout;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Brings strided matrices into the form of a {@link PanelShape}. */
public final class Packer {
    /** The rows of a wider matrix lie on different pages, and are read far faster one after the other. */
    private static final int NARROW = 128;

    private final PanelShape shape;
    private final int rowStride;
    private final int columnStride;
    private final float scale;

    /** Set if whole rows of a full panel can be copied as they are. */
    private final @Nullable Kernel copy;

    /**
     * For matrices that lie as the last two axes of a layout do.
     *
     * @param scale what the elements are multiplied by
     * @param kernels null for matrices that are packed once, and so are not worth a vector kernel
     */
    public Packer(PanelShape shape, Layout matrices, float scale, @Nullable Kernels kernels) {
        this.shape = shape;
        this.scale = scale;
        rowStride = matrices.stride(-2);
        columnStride = matrices.stride(-1);
        int vectors = shape.width(0) / shape.geometry().lanes();
        copy = kernels != null && columnStride == 1 && scale == 1 ? kernels.get(new KernelSpec.Strip(vectors)) : null;
    }

    /** Packs a whole matrix. */
    public void pack(Arguments a, float[] source, int at, float[] target, int base) {
        for (int chunk = 0; chunk < shape.chunks().count(); chunk++) {
            a.y.set(source, at, 0);
            a.z.set(target, base + shape.start(chunk, 0), shape.gap());
            pack(a, chunk, 0, shape.columns());
        }
    }

    /**
     * Packs one chunk of the panels from a column on. The matrix starts at y of the arguments, and the streams of the
     * packed panels are the rows of z.
     */
    void pack(Arguments a, int chunk, int column, int columns) {
        int terms = shape.chunks().size(chunk);
        int streams = shape.geometry().streams();
        int depth = shape.geometry().padTerms(terms) / streams;
        int from = a.y.offset + shape.chunks().start(chunk) * rowStride + column * columnStride;
        int done = 0;
        if (copy != null && shape.columns() > NARROW && terms % streams == 0) {
            int width = shape.panelWidth();
            a.rows = columns / width;
            for (int trip = 0; trip < depth; trip++) {
                for (int stream = 0; stream < streams; stream++) {
                    a.x.set(a.y.floats, from + (trip * streams + stream) * rowStride, width);
                    a.out.set(a.z.floats, a.z.offset + stream * a.z.stride + trip * width, depth * width);
                    copy.run(a);
                }
            }
            done = a.rows * width;
        }
        for (; done < columns; done += shape.panelWidth()) {
            int width = shape.width(column + done);
            a.x.set(a.y.floats, from + done * columnStride, streams * rowStride);
            a.out.set(a.z.floats, a.z.offset + done * depth, width);
            deal(a, terms, Math.min(width, columns - done));
        }
    }

    /** Deals the rows of one panel to the streams. */
    private void deal(Arguments a, int terms, int count) {
        int streams = shape.geometry().streams();
        int width = a.out.stride;
        int shift = Integer.numberOfTrailingZeros(streams);
        int trips = (terms + streams - 1) >> shift;
        if (count < width || trips << shift > terms) {
            // Stale values in unused lanes could be subnormal, which is slow on some processors.
            for (int stream = 0; stream < streams; stream++) {
                int at = a.out.offset + stream * a.z.stride;
                Arrays.fill(a.out.floats, count < width ? at : at + (trips - 1) * width, at + trips * width, 0);
            }
        }
        if (rowStride == 1 && columnStride != 1) {
            turn(a, terms, count);
            return;
        }
        for (int stream = 0; stream < streams; stream++) {
            a.rows = (terms + streams - 1 - stream) >> shift;
            if (copy != null && count == shape.width(0)) {
                copy.run(a);
            } else {
                gather(a, count);
            }
            a.x.offset += rowStride;
            a.out.offset += a.z.stride;
        }
    }

    /** For a transposed matrix: walks down four columns at once. The last column also fills unused lanes. */
    private void turn(Arguments a, int terms, int count) {
        float[] source = a.x.floats;
        float[] target = a.out.floats;
        int streams = shape.geometry().streams();
        int width = a.out.stride;
        for (int column = 0; column < count; column += 4) {
            int first = a.x.offset + column * columnStride;
            int second = a.x.offset + Math.min(column + 1, count - 1) * columnStride;
            int third = a.x.offset + Math.min(column + 2, count - 1) * columnStride;
            int fourth = a.x.offset + Math.min(column + 3, count - 1) * columnStride;
            for (int stream = 0; stream < streams; stream++) {
                int to = a.out.offset + stream * a.z.stride + column;
                for (int term = stream; term < terms; term += streams, to += width) {
                    target[to] = source[first + term] * scale;
                    target[to + 1] = source[second + term] * scale;
                    target[to + 2] = source[third + term] * scale;
                    target[to + 3] = source[fourth + term] * scale;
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
