package dev.tensite.cpu.pipeline;

import dev.tensite.ElementType;
import dev.tensite.cpu.command.Assembly;
import dev.tensite.cpu.command.ParallelCommand;
import dev.tensite.cpu.command.Split;
import dev.tensite.cpu.kernel.Block;
import dev.tensite.cpu.memory.Axes;
import dev.tensite.cpu.memory.Frame;
import dev.tensite.cpu.memory.Layout;
import dev.tensite.cpu.memory.Placed;
import dev.tensite.cpu.memory.Region;
import dev.tensite.cpu.memory.Scratch;
import java.util.Arrays;
import java.util.List;

/** Turns expressions into pipelines, and those into commands. */
public final class Pipelines {
    /** A row or a run of rows that is shorter than this wastes most of a kernel call. */
    private static final int SHORT = 8;

    private Pipelines() {}

    /** Computes an expression into new memory, with its axes in the order of the first operand that is not broadcast. */
    public static Placed evaluate(Assembly assembly, Expression expression, ElementType type, int[] shape) {
        int[] order = Axes.natural(shape.length);
        for (Expression part : expression.parts().keySet()) {
            if (part.operand != null && Arrays.equals(part.operand.shape(), shape)) {
                order = part.operand.layout().order();
                break;
            }
        }
        Placed result = assembly.allocate(type, shape, order);
        store(assembly, "elementwise", expression, result);
        return result;
    }

    /** Floats that a command has left, rounded to the type that they stand for. */
    public static Placed rounded(Assembly assembly, Placed floats) {
        ElementType type = floats.type();
        return type == ElementType.FLOAT32
                ? floats
                : evaluate(assembly, Typed.rounded(Expression.of(floats), type).expression(), type, floats.shape());
    }

    public static void copy(Assembly assembly, Placed source, Placed target) {
        Shuffle shuffle = Shuffle.of(source, target);
        if (shuffle != null) {
            assembly.add("copy", shuffle, source.region(), target.region());
        } else {
            store(assembly, "copy", Expression.of(source), target);
        }
    }

    /** A copy without gaps whose axes lie in the given order. */
    public static Placed rearrange(Assembly assembly, Placed source, int[] order) {
        Placed target = assembly.allocate(source.type(), source.shape(), order);
        copy(assembly, source, target);
        return target;
    }

    /** The value itself if it is row-major, else such a copy. */
    public static Placed rowMajor(Assembly assembly, Placed value) {
        return value.layout().isRowMajor() ? value : rearrange(assembly, value, Axes.natural(value.rank()));
    }

    /** The value itself if neighbours along the axis are adjacent, else a copy in which they are. */
    public static Placed unitAlong(Assembly assembly, Placed value, int axis) {
        return value.layout().isUnit(axis)
                ? value
                : assembly.once(
                        List.of(value, axis), () -> rearrange(assembly, value, Axes.withLast(value.rank(), axis)));
    }

    /** Appends a command that computes an expression into {@code target}. */
    public static void store(Assembly assembly, String name, Expression expression, Placed target) {
        if (target.size() == 0) {
            return;
        }
        Listing listing = new Listing(assembly, expression);
        Layout[] layouts = matrices(listing.layouts(target, target.layout().order()));
        Layout shape = layouts[0];
        allowOverwriting(target, listing.overwritable(layouts));
        Pipeline pipeline = listing.toPipeline(target.region(), layouts);
        assembly.add(name, new Sweep(pipeline, shape.size() / shape.extent(-1), shape.extent(-1)));
    }

    /**
     * Makes the epilogue of the next command, whose tiles are rectangles of {@code target} with its axes in the given
     * order: the last one as columns, and all others as rows. For an expression of the tile alone; a {@link Destination}
     * takes one with further operands.
     */
    public static Pipeline epilogue(Assembly assembly, Expression expression, Placed target, int[] order) {
        Listing listing = new Listing(assembly, expression);
        return listing.toPipeline(target.region(), listing.layouts(target, order));
    }

    static void allowOverwriting(Placed target, List<Region> operands) {
        if (target.size() == target.region().size()) {
            target.region().mayOverwrite(operands);
        }
    }

    /** Merges the axes that are contiguous in all layouts, and puts long ones last, where kernels gain from them. */
    private static Layout[] matrices(Layout[] layouts) {
        int[] shape = layouts[0].shape();
        int[] kept = new int[shape.length];
        int count = 0;
        for (int axis = 0; axis < shape.length; axis++) {
            if (shape[axis] == 1) {
                continue;
            }
            if (count > 0 && isContiguous(layouts, kept[count - 1], axis)) {
                shape[axis] *= shape[kept[--count]];
            }
            kept[count++] = axis;
        }
        kept = Arrays.copyOf(kept, count);
        if (count > 1 && shape[kept[count - 1]] < SHORT / 2) {
            promoteLongAxis(kept, shape, count - 1);
        }
        if (count > 2 && shape[kept[count - 2]] < SHORT) {
            promoteLongAxis(kept, shape, count - 2);
        }
        // A single axis becomes rows of one column, which the pipeline joins as it sees fit.
        boolean flat = count == 0 || (count == 1 && areUnitOrRepeated(layouts, kept[0]));
        int[] extents = Arrays.copyOf(Axes.pick(shape, kept), flat ? count + 1 : count);
        Arrays.fill(extents, count, extents.length, 1);
        Layout[] result = new Layout[layouts.length];
        for (int i = 0; i < layouts.length; i++) {
            int[] strides = new int[extents.length];
            for (int axis = 0; axis < count; axis++) {
                strides[axis] = layouts[i].stride(kept[axis]);
            }
            result[i] = new Layout(extents, strides, layouts[i].offset());
        }
        return result;
    }

    private static boolean isContiguous(Layout[] layouts, int outer, int inner) {
        for (Layout layout : layouts) {
            if (layout.stride(outer) != (long) layout.stride(inner) * layout.extent(inner)) {
                return false;
            }
        }
        return true;
    }

    private static boolean areUnitOrRepeated(Layout[] layouts, int axis) {
        for (Layout layout : layouts) {
            if (layout.stride(axis) != 0 && layout.stride(axis) != 1) {
                return false;
            }
        }
        return true;
    }

    /** Moves the nearest long axis before {@code position} there. */
    private static void promoteLongAxis(int[] axes, int[] shape, int position) {
        for (int i = position - 1; i >= 0; i--) {
            int axis = axes[i];
            if (shape[axis] >= SHORT) {
                System.arraycopy(axes, i + 1, axes, i, position - i);
                axes[position] = axis;
                return;
            }
        }
    }

    /** Runs a pipeline over its whole result. */
    private static final class Sweep extends ParallelCommand {
        private final Pipeline pipeline;
        private final Split rows;
        private final Split columns;

        Sweep(Pipeline pipeline, int rowCount, int columnCount) {
            this.pipeline = pipeline;
            columns = Split.atMost(columnCount, Split.TASK_ELEMENTS / Math.min(rowCount, Block.SLACK), Block.SLACK);
            rows = Split.atMost(rowCount, Split.TASK_ELEMENTS / Math.min(columnCount, columns.step()), Block.SLACK);
        }

        @Override
        protected int tasks() {
            return rows.count() * columns.count();
        }

        @Override
        protected void runTask(Frame frame, int task, Scratch scratch) {
            int band = task / columns.count();
            int strip = task % columns.count();
            pipeline.run(
                    frame,
                    scratch,
                    rows.start(band),
                    rows.size(band),
                    columns.start(strip),
                    columns.size(strip),
                    false);
        }
    }
}
