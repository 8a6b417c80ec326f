package dev.tensite.cpu.product;

import dev.tensite.ElementType;
import dev.tensite.Tensor;
import dev.tensite.TensorType;
import dev.tensite.cpu.command.Assembly;
import dev.tensite.cpu.command.ParallelCommand;
import dev.tensite.cpu.command.Split;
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

    /** Packs {@code [batches..., depth, columns]}: once if it is a constant, else by a command. */
    public static Panels of(Assembly assembly, Placed matrices) {
        Layout layout = matrices.layout();
        PanelShape shape = new PanelShape(assembly.geometry(), layout.extent(-2), layout.extent(-1));
        Layout sources = layout.leading(layout.rank() - 2);
        int size = totalSize(shape, sources.size());
        Region packed = assembly.constants().packed(matrices, PanelShape.class, Region.class, (elements, weights) -> {
            Region room = weights.allocate(size);
            for (int batch = 0; batch < sources.size(); batch++) {
                int base = room.base() + batch * shape.size();
                shape.pack(
                        elements,
                        sources.offsetOf(batch),
                        layout.stride(-2),
                        layout.stride(-1),
                        room.ownFloats(),
                        base);
            }
            return room;
        });
        if (packed == null) {
            packed = Region.temporary(false, size);
            assembly.add("pack", new Pack(matrices, shape, packed), matrices.region(), packed);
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
        PanelShape shape = new PanelShape(assembly.geometry(), layout.extent(0), layout.extent(1));
        return assembly.constants().packed(matrix, List.of(values, zeros), Panels.class, (elements, weights) -> {
            Region room = weights.allocate(shape.size());
            float[] packed = room.ownFloats();
            shape.pack(elements, layout.offset(), layout.stride(0), layout.stride(1), packed, room.base());
            float[] offsets = values.cast(ElementType.FLOAT32).toFloatArray();
            long largest = 0;
            for (int column = 0; column < shape.columns(); column++) {
                float offset = offsets[zeros.offset() + column * zeros.stride(1)];
                largest = Math.max(largest, centre(packed, room.base(), shape, column, offset));
            }
            return new Panels(room, shape, Layout.rowMajor(), largest);
        });
    }

    /** Subtracts from a column, and returns the sum of its absolute values. */
    private static long centre(float[] packed, int base, PanelShape shape, int column, float offset) {
        int first = base + shape.indexOf(0, column);
        int step = shape.indexOf(1, column) - shape.indexOf(0, column);
        long sum = 0;
        for (int row = 0; row < shape.depth(); row++) {
            packed[first + row * step] -= offset;
            sum += (int) Math.abs(packed[first + row * step]);
        }
        return sum;
    }

    Panels broadcast(int[] batchShape) {
        return new Panels(region, shape, batches.broadcast(batchShape).merged(), largestColumn);
    }

    /** Packs matrices that are computed in the call. */
    private static final class Pack extends ParallelCommand {
        private final Placed matrices;
        private final Layout sources;
        private final PanelShape shape;
        private final Region target;
        private final int panelsEach;
        private final Split panels;

        Pack(Placed matrices, PanelShape shape, Region target) {
            this.matrices = matrices;
            this.shape = shape;
            this.target = target;
            sources = matrices.layout().leading(matrices.rank() - 2).merged();
            int width = shape.geometry().panelWidth();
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
                shape.packPanel(
                        matrices.region().floats(frame),
                        matrices.region().base() + sources.offsetOf(batch),
                        matrices.layout().stride(-2),
                        matrices.layout().stride(-1),
                        target.floats(frame),
                        target.base() + batch * shape.size(),
                        panel % panelsEach * shape.geometry().panelWidth());
            }
        }
    }
}
