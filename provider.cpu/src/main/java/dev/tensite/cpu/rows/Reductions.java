package dev.tensite.cpu.rows;

import dev.tensite.ElementType;
import dev.tensite.cpu.command.Assembly;
import dev.tensite.cpu.command.Command;
import dev.tensite.cpu.command.ParallelCommand;
import dev.tensite.cpu.command.Split;
import dev.tensite.cpu.kernel.Arguments;
import dev.tensite.cpu.kernel.Block;
import dev.tensite.cpu.kernel.Geometry;
import dev.tensite.cpu.kernel.Kernel;
import dev.tensite.cpu.kernel.KernelSpec;
import dev.tensite.cpu.kernel.MapOp;
import dev.tensite.cpu.memory.Frame;
import dev.tensite.cpu.memory.Layout;
import dev.tensite.cpu.memory.Placed;
import dev.tensite.cpu.memory.Region;
import dev.tensite.cpu.memory.Scratch;
import dev.tensite.cpu.pipeline.Expression;
import dev.tensite.cpu.pipeline.Pipelines;
import dev.tensite.cpu.pipeline.Typed;
import dev.tensite.cpu.pipeline.WideKernels;
import dev.tensite.program.Elementwise.Binary;
import dev.tensite.program.Fold;
import dev.tensite.program.Reduce;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns reductions into commands. */
public final class Reductions {
    /** Long lines are folded in parts and then the parts, which spreads the work and keeps sums accurate. */
    private static final int LONGEST_ROW = 4096;

    private static final int LONGEST_COLUMN = 256;
    private static final int WIDEST_STRIP = 1024;

    /** Narrow rows are joined to about this width, since kernels pay for each row. */
    static final int JOINED_WIDTH = 256;

    private Reductions() {}

    public static Binary function(Fold fold) {
        return switch (fold) {
            case SUM -> Binary.ADD;
            case PRODUCT -> Binary.MUL;
            case MIN -> Binary.MIN;
            case MAX -> Binary.MAX;
        };
    }

    private static float identity(Fold fold) {
        return switch (fold) {
            case SUM -> 0;
            case PRODUCT -> 1;
            case MIN -> Float.POSITIVE_INFINITY;
            case MAX -> Float.NEGATIVE_INFINITY;
        };
    }

    /** Returns null for sums and products of small integers, which wrap. */
    public static @Nullable Placed append(Assembly assembly, Reduce reduce, Placed operand, int[] shape) {
        Fold fold = reduce.fold();
        ElementType type = operand.type();
        boolean arithmetic = fold == Fold.SUM || fold == Fold.PRODUCT;
        if (arithmetic && !type.isFloat() && !operand.region().isWide()) {
            return null;
        }
        int[] order = operand.layout().order();
        int[] kept = IntStream.of(order).filter(axis -> shape[axis] > 1).toArray();
        int[] folded = IntStream.of(order).filter(axis -> shape[axis] == 1).toArray();
        int[] keptFirst =
                IntStream.concat(IntStream.of(kept), IntStream.of(folded)).toArray();
        Placed input = operand;
        if (!isFoldable(input, kept, folded)) {
            input = Pipelines.rearrange(assembly, input, keptFirst);
        }
        Layout line = input.layout().select(folded).merged();
        Region results =
                fold(assembly, fold, input.with(input.layout().select(kept).merged()), line);
        Placed result = new Placed(results, type, Layout.dense(shape, keptFirst));
        if (arithmetic && type.byteSize() == 2) {
            return Pipelines.evaluate(
                    assembly, Typed.rounded(Expression.of(result), type).expression(), type, shape);
        }
        return result;
    }

    /** The folded elements must be evenly spaced, and either they or the results must be side by side. */
    private static boolean isFoldable(Placed input, int[] kept, int[] folded) {
        Layout line = input.layout().select(folded).merged();
        Layout starts = input.layout().select(kept).merged();
        boolean across = starts.stride(-1) == 1
                && starts.extent(-1) >= 4
                && !input.region().isWide();
        return line.rank() == 1 && (line.isUnit(0) || across);
    }

    /** Folds the line that begins at each element of {@code starts}, giving the results side by side. */
    private static Region fold(Assembly assembly, Fold fold, Placed starts, Layout line) {
        boolean along = line.isUnit(0);
        int joined = along ? 1 : joinable(starts, line);
        if (joined > 1) {
            return foldJoined(assembly, fold, starts, line, joined);
        }
        Split parts = Split.atMost(line.extent(0), along ? LONGEST_ROW : LONGEST_COLUMN, along ? 2 * Block.SLACK : 1);
        boolean wide = starts.region().isWide();
        int count = starts.size();
        Region results = Region.temporary(wide, count * parts.count());
        Command command;
        if (along) {
            Kernel kernel = wide
                    ? WideKernels.rowFold(function(fold), starts.type())
                    : assembly.kernels()
                            .get(new KernelSpec.RowFold(
                                    MapOp.valueOf(function(fold).name())));
            command = new FoldAlong(kernel, identity(fold), starts, parts, results);
        } else {
            command = new FoldAcross(assembly, fold, starts, parts, line.stride(0), results);
        }
        assembly.add("reduce", command, starts.region(), results);
        if (parts.count() == 1) {
            return results;
        }
        Layout partial = along
                ? Layout.rowMajor(count, parts.count())
                : Layout.rowMajor(parts.count(), count).select(1, 0);
        return fold(assembly, fold, new Placed(results, starts.type(), partial.select(0)), partial.select(1));
    }

    /** How many narrow rows without gaps can be taken as one. With few sums, each has to wait for its last step. */
    private static int joinable(Placed starts, Layout line) {
        int width = starts.extent(-1);
        int count = line.stride(0) == width && line.extent(0) > LONGEST_COLUMN ? JOINED_WIDTH / width : 1;
        while (count > 1 && line.extent(0) % count != 0) {
            count--;
        }
        return count;
    }

    private static Region foldJoined(Assembly assembly, Fold fold, Placed starts, Layout line, int joined) {
        int width = starts.extent(-1);
        Layout wide = starts.layout().slice(starts.rank() - 1, 0, joined * width);
        Layout shorter =
                Layout.rowMajor(line.extent(0) / joined, joined * width).select(0);
        Region partial = fold(assembly, fold, starts.with(wide), shorter);
        Layout rest = Layout.rowMajor(starts.size() / width, joined, width);
        return fold(assembly, fold, new Placed(partial, starts.type(), rest.select(0, 2)), rest.select(1));
    }

    /** Folds parts of lines whose elements are adjacent. Results are {@code [lines, parts]}. */
    private static final class FoldAlong extends ParallelCommand {
        private final Kernel kernel;
        private final float identity;
        private final Placed starts;
        private final Split parts;
        private final Region results;
        private final Split items;

        FoldAlong(Kernel kernel, float identity, Placed starts, Split parts, Region results) {
            this.kernel = kernel;
            this.identity = identity;
            this.starts = starts;
            this.parts = parts;
            this.results = results;
            items = Split.tasks(results.size(), parts.size(0));
        }

        @Override
        protected int tasks() {
            return items.count();
        }

        @Override
        protected void runTask(Frame frame, int task, Scratch scratch) {
            Arguments a = scratch.arguments;
            Layout lines = starts.layout();
            a.scalar = identity;
            for (int item = items.start(task); item < items.end(task); item += a.rows) {
                int line = item / parts.count();
                int part = item % parts.count();
                a.rows = parts.count() > 1
                        ? 1
                        : Math.min(items.end(task) - item, lines.extent(-1) - line % lines.extent(-1));
                a.columns = parts.size(part);
                starts.region().point(a.x, frame, lines.offsetOf(line) + parts.start(part), lines.stride(-1));
                results.point(a.out, frame, item, 1);
                kernel.run(a);
            }
        }
    }

    /** Folds parts of many lines at once, where the lines are adjacent. Results are {@code [parts, lines]}. */
    private static final class FoldAcross extends ParallelCommand {
        private final Kernel kernel;
        private final Geometry geometry;
        private final float identity;
        private final Placed starts;
        private final Split parts;
        private final int stride;
        private final Region results;
        private final Split strips;
        private final Split items;

        FoldAcross(Assembly assembly, Fold fold, Placed starts, Split parts, int stride, Region results) {
            kernel = assembly.kernels().map(MapOp.valueOf(function(fold).name()));
            geometry = assembly.geometry();
            identity = identity(fold);
            this.starts = starts;
            this.parts = parts;
            this.stride = stride;
            this.results = results;
            strips = Split.atMost(starts.extent(-1), WIDEST_STRIP, geometry.lanes());
            items = Split.tasks(results.size() / strips.total() * strips.count(), (long) parts.step() * strips.step());
        }

        @Override
        protected int tasks() {
            return items.count();
        }

        @Override
        protected void runTask(Frame frame, int task, Scratch scratch) {
            Arguments a = scratch.arguments;
            float[] sums = scratch.floats(Scratch.Use.TILE, strips.step());
            a.out.set(sums, 0, 0);
            a.x.set(sums, 0, 0);
            for (int item = items.start(task); item < items.end(task); item++) {
                int strip = item % strips.count();
                int result = item / strips.count() * strips.total() + strips.start(strip);
                int part = result / starts.size();
                a.rows = parts.size(part);
                a.columns = geometry.pad(strips.size(strip));
                Arrays.fill(sums, 0, a.columns, identity);
                int offset = starts.layout().offsetOf(result % starts.size()) + parts.start(part) * stride;
                starts.region().point(a.y, frame, offset, stride);
                kernel.run(a);
                System.arraycopy(sums, 0, results.floats(frame), results.base() + result, strips.size(strip));
            }
        }
    }
}
