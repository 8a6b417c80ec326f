package dev.tensite.cpu.window;

import dev.tensite.cpu.command.Assembly;
import dev.tensite.cpu.command.ParallelCommand;
import dev.tensite.cpu.command.Split;
import dev.tensite.cpu.kernel.Arguments;
import dev.tensite.cpu.kernel.Geometry;
import dev.tensite.cpu.kernel.Kernel;
import dev.tensite.cpu.kernel.KernelSpec;
import dev.tensite.cpu.kernel.Kernels;
import dev.tensite.cpu.kernel.MapOp;
import dev.tensite.cpu.memory.Frame;
import dev.tensite.cpu.memory.Placed;
import dev.tensite.cpu.memory.Region;
import dev.tensite.cpu.memory.Scratch;
import dev.tensite.cpu.pipeline.Destination;

/** A window that treats each channel by itself: depthwise convolution, or pooling. */
final class ChannelWindow extends ParallelCommand {
    /** Results that gather before the epilogue takes them. */
    private static final int BLOCK = 4096;

    private static final int MOST_CHANNELS = 512;

    private final Placed input;
    private final Lines lines;
    private final Region weights;
    private final Destination destination;
    private final Slider slider;
    private final Geometry geometry;
    private final Split channels;
    private final Split positions;
    private final int pieces;
    private final Split stretches;

    /** Computes some positions of a line, given the lines under the window and all arguments that those do not decide. */
    private sealed interface Slider {
        void slide(Scratch scratch, Slide inner, int[] lines, int lineCount, int first, int count);
    }

    /** Makes the next command of an assembly, with one row of weights for each tap. */
    static ChannelWindow convolving(
            Assembly assembly, Placed input, Lines lines, Region weights, Destination destination) {
        Slide inner = lines.inner;
        KernelSpec.Filter filter = new KernelSpec.Filter(inner.size(), inner.step());
        boolean usual = KernelSpec.Filter.ALL.contains(filter)
                && inner.dilation() == 1
                && Math.max(inner.padBefore(), inner.overhang()) <= inner.size() / 2
                && inner.positions() >= KernelSpec.Filter.POSITIONS
                && inner.stride() > 0;
        Slider slider =
                usual ? new ByLines(assembly.kernels().get(filter)) : ByTaps.of(assembly.kernels(), MapOp.MULTIPLY_ADD);
        int unit = usual ? KernelSpec.Filter.POSITIONS : Kernels.WINDOW_POSITIONS;
        return new ChannelWindow(assembly, slider, unit, input, lines, weights, destination);
    }

    /** Makes the next command of an assembly. The destination's bias is what each fold starts from. */
    static ChannelWindow pooling(Assembly assembly, MapOp op, Placed input, Lines lines, Destination destination) {
        Slider slider = ByTaps.of(assembly.kernels(), op);
        return new ChannelWindow(assembly, slider, Kernels.WINDOW_POSITIONS, input, lines, input.region(), destination);
    }

    private ChannelWindow(
            Assembly assembly,
            Slider slider,
            int unit,
            Placed input,
            Lines lines,
            Region weights,
            Destination destination) {
        this.slider = slider;
        this.input = input;
        this.lines = lines;
        this.weights = weights;
        this.destination = destination;
        geometry = assembly.geometry();
        channels = Split.atMost(destination.columns(), MOST_CHANNELS, geometry.lanes());
        positions = Split.atMost(lines.inner.positions(), BLOCK / channels.step(), unit);
        // A last piece that is shorter than the kernel's unit joins the one before.
        boolean joined = positions.count() > 1 && positions.size(positions.count() - 1) < unit;
        pieces = joined ? positions.count() - 1 : positions.count();
        stretches = Split.tasks(lines.count * pieces, (long) positions.step() * channels.step());
    }

    @Override
    protected int tasks() {
        return stretches.count() * channels.count();
    }

    @Override
    protected void runTask(Frame frame, int task, Scratch scratch) {
        int band = task / channels.count();
        int channel = channels.start(task % channels.count());
        int width = channels.size(task % channels.count());
        Arguments a = scratch.arguments;
        a.columns = geometry.pad(width);
        weights.point(a.y, frame, channel, channels.total());
        destination.pointAtStart(a.start, frame, scratch, channel, width);
        int[] under = scratch.ints(Scratch.Use.RIGHT, 2 * lines.outerTaps);
        int listed = -1;
        int lineCount = 0;
        for (int stretch = stretches.start(band); stretch < stretches.end(band); stretch++) {
            int line = stretch / pieces;
            int piece = stretch % pieces;
            int first = positions.start(piece);
            int count = piece == pieces - 1 ? positions.total() - first : positions.step();
            if (line != listed) {
                lineCount = listLines(line, under);
                listed = line;
            }
            int row = line * positions.total() + first;
            destination.open(frame, scratch, row, count, channel, width);
            a.out.follow(scratch.tile, false);
            input.region().point(a.x, frame, input.layout().offset() + channel, lines.inner.stride());
            slider.slide(scratch, lines.inner, under, lineCount, first, count);
            destination.finish(frame, scratch, row, count, channel, width);
        }
    }

    /** Lists where each line under the window lies, and its weights, unless it is in the padding. Returns how many. */
    private int listLines(int line, int[] pairs) {
        int count = 0;
        for (int tap = 0; tap < lines.outerTaps; tap++) {
            int offset = lines.offset(line, tap);
            if (offset != Lines.OUTSIDE) {
                pairs[2 * count] = offset;
                pairs[2 * count + 1] = tap * lines.inner.size() * channels.total();
                count++;
            }
        }
        return count;
    }

    /** For the usual filters, whose kernel knows the taps along a line. */
    private record ByLines(Kernel filter) implements Slider {
        @Override
        public void slide(Scratch scratch, Slide inner, int[] lines, int lineCount, int first, int count) {
            Arguments a = scratch.arguments;
            a.offsets = lines;
            a.depth = lineCount;
            a.first = inner.origin(first);
            a.extent = inner.extent();
            a.rows = count;
            filter.run(a);
        }
    }

    /** For any window: lists the taps for each run of positions that have the same ones inside the operand. */
    private record ByTaps(Kernel several, Kernel single) implements Slider {
        static ByTaps of(Kernels kernels, MapOp op) {
            return new ByTaps(
                    kernels.get(new KernelSpec.Taps(op, Kernels.WINDOW_POSITIONS)),
                    kernels.get(new KernelSpec.Taps(op, 1)));
        }

        @Override
        public void slide(Scratch scratch, Slide inner, int[] lines, int lineCount, int first, int count) {
            Arguments a = scratch.arguments;
            int origin = a.x.offset;
            a.x.stride = inner.step() * inner.stride();
            int position = first;
            while (position < first + count) {
                int same = Math.min(first + count - position, inner.sameTaps(position));
                listTaps(scratch, inner, lines, lineCount, position);
                a.x.offset = origin + inner.origin(position) * inner.stride();
                run(several, a, same - same % Kernels.WINDOW_POSITIONS);
                run(single, a, same % Kernels.WINDOW_POSITIONS);
                position += same;
            }
        }

        private static void run(Kernel kernel, Arguments a, int positions) {
            if (positions > 0) {
                a.rows = positions;
                kernel.run(a);
                a.x.offset += positions * a.x.stride;
                a.out.offset += positions * a.out.stride;
            }
        }

        private static void listTaps(Scratch scratch, Slide inner, int[] lines, int lineCount, int position) {
            int firstTap = inner.firstTap(position);
            int endTap = inner.endTap(position);
            int[] taps = scratch.ints(Scratch.Use.LEFT, 2 * lineCount * (endTap - firstTap));
            int count = 0;
            for (int line = 0; line < lineCount; line++) {
                for (int tap = firstTap; tap < endTap; tap++) {
                    taps[count++] = lines[2 * line] + tap * inner.dilation() * inner.stride();
                    taps[count++] = lines[2 * line + 1] + tap * scratch.arguments.y.stride;
                }
            }
            scratch.arguments.offsets = taps;
            scratch.arguments.depth = count / 2;
        }
    }
}
