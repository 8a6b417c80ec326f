package dev.tensite.cpu.product;

import dev.tensite.ElementType;
import dev.tensite.Tensor;
import dev.tensite.TensorType;
import dev.tensite.cpu.command.Assembly;
import dev.tensite.cpu.command.ParallelCommand;
import dev.tensite.cpu.command.Split;
import dev.tensite.cpu.kernel.Arguments;
import dev.tensite.cpu.kernel.Kernels;
import dev.tensite.cpu.memory.Frame;
import dev.tensite.cpu.memory.Layout;
import dev.tensite.cpu.memory.Placed;
import dev.tensite.cpu.memory.Region;
import dev.tensite.cpu.memory.Scratch;
import dev.tensite.program.Constant;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Packed right operands.
 *
 * @param batches where in the region the matrix of each batch starts
 * @param largestColumn no column has a larger sum of absolute values; known only for integers
 */
public record Panels(Region region, PanelShape shape, Layout batches, long largestColumn) {
    static final int LARGEST_CENTRED_BYTE = 255;

    /** This many products of centred bytes add up exactly in a float. */
    private static final int EXACT_TERMS = 256;

    /** Packs {@code [batches..., depth, columns]}: once if it is a constant, else by a command. */
    public static Panels of(Assembly assembly, Placed matrices) {
        return of(assembly, matrices, new PanelShape(assembly.geometry(), matrices.extent(-2), matrices.extent(-1)));
    }

    /** The same in chunks whose sums are exact. */
    static Panels ofCentredBytes(Assembly assembly, Placed matrices) {
        return of(assembly, matrices, exactShape(assembly, matrices));
    }

    private static PanelShape exactShape(Assembly assembly, Placed matrices) {
        Split chunks = Split.atMost(
                matrices.extent(-2), EXACT_TERMS, assembly.geometry().streams());
        return new PanelShape(assembly.geometry(), chunks, matrices.extent(-1));
    }

    private static Panels of(Assembly assembly, Placed matrices, PanelShape shape) {
        Layout layout = matrices.layout();
        Layout sources = layout.leading(layout.rank() - 2);
        int size = totalSize(shape, sources.size());
        Region packed = assembly.constants().packed(matrices, shape, Region.class, (elements, weights) -> {
            Region room = weights.allocate(size);
            Packer packer = new Packer(shape, layout);
            for (int batch = 0; batch < sources.size(); batch++) {
                int base = room.base() + batch * shape.size();
                packer.pack(new Arguments(), elements, sources.offsetOf(batch), room.ownFloats(), base);
            }
            return room;
        });
        if (packed == null) {
            packed = Region.temporary(false, size);
            assembly.add("pack", new Pack(assembly.kernels(), matrices, shape, packed), matrices.region(), packed);
        }
        return new Panels(
                packed, shape, spaced(sources.shape(), shape.size()), (long) LARGEST_CENTRED_BYTE * shape.depth());
    }

    /** The size of several packed matrices. */
    public static int totalSize(PanelShape shape, int count) {
        return (int) TensorType.of(ElementType.FLOAT32, count, shape.size()).size();
    }

    /** Row-major positions that are {@code step} apart. */
    public static Layout spaced(int[] extents, int step) {
        int[] shape = Arrays.copyOf(extents, extents.length + 1);
        shape[extents.length] = step;
        return Layout.rowMajor(shape).leading(extents.length);
    }

    /** Packs a constant matrix of bytes less a constant zero point for each column, or returns null for anything else. */
    static @Nullable Panels centred(Assembly assembly, Placed matrix, Placed zero) {
        Constant points = zero.region().constant();
        Layout layout = matrix.layout();
        Layout zeros = zero.layout().broadcast(layout.shape());
        if (points == null || matrix.rank() != 2 || zeros.stride(0) != 0) {
            return null;
        }
        Tensor values = assembly.constants().tensor(points);
        PanelShape shape = exactShape(assembly, matrix);
        return assembly.constants().packed(matrix, List.of(values, zeros), Panels.class, (elements, weights) -> {
            Region room = weights.allocate(shape.size());
            float[] offsets = values.cast(ElementType.FLOAT32).toFloatArray();
            long[] sums = new long[shape.columns()];
            PanelShape.Elements centred = (row, column) -> {
                float element = elements[layout.offset() + row * layout.stride(0) + column * layout.stride(1)]
                        - offsets[zeros.offset() + column * zeros.stride(1)];
                sums[column] += (int) Math.abs(element);
                return element;
            };
            shape.pack(centred, room.ownFloats(), room.base());
            long largest = Arrays.stream(sums).max().orElse(0);
            return new Panels(room, shape, Layout.rowMajor(), largest);
        });
    }

    Panels broadcast(int[] batchShape) {
        return new Panels(region, shape, batches.broadcast(batchShape).merged(), largestColumn);
    }

    /** Packs matrices that are computed in the call. */
    private static final class Pack extends ParallelCommand {
        private final Placed matrices;
        private final Layout sources;
        private final PanelShape shape;
        private final Packer packer;
        private final Region target;
        private final int panelsEach;
        private final Split panels;

        Pack(Kernels kernels, Placed matrices, PanelShape shape, Region target) {
            packer = new Packer(shape, matrices.layout(), 1, kernels);
            this.matrices = matrices;
            this.shape = shape;
            this.target = target;
            sources = matrices.layout().leading(matrices.rank() - 2).merged();
            int width = shape.panelWidth();
            panelsEach = Math.ceilDiv(shape.columns(), width);
            panels = Split.tasks(sources.size() * panelsEach, (long) shape.depth() * width);
        }

        @Override
        protected int tasks() {
            return panels.count();
        }

        @Override
        protected void runTask(Frame frame, int task, Scratch scratch) {
            for (int panel = panels.start(task); panel < panels.end(task); panel++) {
                int batch = panel / panelsEach;
                packer.packPanel(
                        scratch.loading,
                        matrices.region().floats(frame),
                        matrices.region().base() + sources.offsetOf(batch),
                        target.floats(frame),
                        target.base() + batch * shape.size(),
                        panel % panelsEach * shape.panelWidth());
            }
        }
    }
}
