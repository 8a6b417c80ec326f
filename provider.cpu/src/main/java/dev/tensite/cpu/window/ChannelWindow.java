package dev.tensite.cpu.window;

import dev.tensite.cpu.command.Assembly;
import dev.tensite.cpu.command.ParallelCommand;
import dev.tensite.cpu.command.Split;
import dev.tensite.cpu.kernel.Arguments;
import dev.tensite.cpu.kernel.Kernel;
import dev.tensite.cpu.kernel.KernelSpec;
import dev.tensite.cpu.kernel.Kernels;
import dev.tensite.cpu.kernel.MapOp;
import dev.tensite.cpu.memory.Frame;
import dev.tensite.cpu.memory.Placed;
import dev.tensite.cpu.memory.Region;
import dev.tensite.cpu.memory.Scratch;
import dev.tensite.cpu.pipeline.Destination;
import java.util.ArrayList;
import java.util.List;

/** A window that treats each channel by itself: depthwise convolution, or pooling. */
final class ChannelWindow extends ParallelCommand {
    /** Results that gather before the epilogue takes them. */
    private static final int BLOCK = 4096;

    private static final int MOST_CHANNELS = 512;

    private final Placed input;
    private final Lines lines;
    private final Region weights;
    private final Destination destination;
    private final int lanes;
    private final int lineWeights;
    private final int strips;
    private final Split positions;
    private final Split stretches;
    private final int pieces;
    private final Slider slider;

    /** Computes some positions of a line. */
    private sealed interface Slider {
        /** Positions in a tile. */
        int height();

        /** Completes the arguments' list of the lines under the window, which are {@code count} pairs. */
        default void list(Arguments a, Slide inner, int count) {}

        void slide(Arguments a, Slide inner, int lineCount, int first, int end);
    }

    /** Whether there is a kernel that knows the taps along a line, for groups of this many channels and filters. */
    static boolean hasFilter(Slide inner, int group) {
        return KernelSpec.Filter.ALL.contains(new KernelSpec.Filter(inner.size(), inner.step(), group))
                && (inner.dilation() == 1 || inner.step() == 1)
                && Math.max(inner.padBefore(), inner.overhang()) <= inner.size() / 2 * inner.dilation()
                && inner.positions() / inner.dilation() >= KernelSpec.Filter.POSITIONS
                && inner.stride() > 0;
    }

    /**
     * Makes the next command of an assembly, with weights as a {@link KernelSpec.Filter} has them.
     *
     * @param group 1, unless the line {@link #hasFilter} for more
     */
    static ChannelWindow convolving(
            Assembly assembly, Placed input, Lines lines, int group, Region weights, Destination destination) {
        Slide inner = lines.inner;
        Slider slider = hasFilter(inner, group)
                ? new ByLines(
                        assembly.kernels().get(new KernelSpec.Filter(inner.size(), inner.step(), group)),
                        inner.dilation())
                : ByTaps.of(assembly.kernels(), MapOp.MULTIPLY_ADD, inner, destination.columns());
        return new ChannelWindow(assembly, slider, input, lines, group, weights, destination);
    }

    /** Makes the next command of an assembly. The destination's bias is what each fold starts from. */
    static ChannelWindow pooling(Assembly assembly, MapOp op, Placed input, Lines lines, Destination destination) {
        Slider slider = ByTaps.of(assembly.kernels(), op, lines.inner, destination.columns());
        return new ChannelWindow(assembly, slider, input, lines, 1, input.region(), destination);
    }

    private ChannelWindow(
            Assembly assembly,
            Slider slider,
            Placed input,
            Lines lines,
            int group,
            Region weights,
            Destination destination) {
        this.slider = slider;
        this.input = input;
        this.lines = lines;
        this.weights = weights;
        this.destination = destination;
        Slide inner = lines.inner;
        lanes = assembly.geometry().lanes();
        strips = Math.ceilDiv(destination.columns(), MOST_CHANNELS);
        int width = destination.columns() / strips;
        lineWeights = inner.size() * group * destination.columns();
        int unit = slider.height();
        positions = Split.atMost(inner.positions(), Math.max(BLOCK / width, 4 * unit), unit);
        // A last piece that is shorter than the kernel's unit joins the one before.
        boolean joined = positions.count() > 1 && positions.size(positions.count() - 1) < unit;
        pieces = joined ? positions.count() - 1 : positions.count();
        stretches = Split.tasks(lines.count * pieces, (long) positions.step() * width);
    }

    @Override
    protected int tasks() {
        return stretches.count() * strips;
    }

    @Override
    protected void runTask(Frame frame, int task, Scratch scratch) {
        int band = task / strips;
        int channel = firstChannel(task % strips);
        int width = firstChannel(task % strips + 1) - channel;
        Arguments a = scratch.arguments;
        a.columns = Math.max(width, lanes);
        a.offsets = scratch.ints(Scratch.Use.RIGHT, 2 * lines.outerTaps * lines.inner.size());
        weights.point(a.y, frame, channel, destination.columns());
        destination.pointAtStart(a.start, frame, scratch, channel, width);
        destination.bound(a);
        int lineCount = 0;
        for (int stretch = stretches.start(band); stretch < stretches.end(band); stretch++) {
            int line = stretch / pieces;
            int piece = stretch % pieces;
            if (piece == 0 || stretch == stretches.start(band)) {
                lineCount = listLines(line, a.offsets);
                slider.list(a, lines.inner, lineCount);
            }
            int first = positions.start(piece);
            int count = piece == pieces - 1 ? positions.total() - first : positions.step();
            int row = line * positions.total() + first;
            destination.open(frame, scratch, row, count, channel, width);
            a.out.follow(scratch.tile, false);
            input.region().point(a.x, frame, input.layout().offset() + channel, lines.inner.stride());
            slider.slide(a, lines.inner, lineCount, first, first + count);
            destination.finish(frame, scratch, row, count, channel, width);
        }
    }

    /** Strips of channels are about equally wide, so that the last one too holds a tile. */
    private int firstChannel(int strip) {
        int total = destination.columns();
        return strip == strips ? total : (int) ((long) strip * total / strips) & -lanes;
    }

    /** Lists where each line under the window lies, and its weights, unless it is in the padding. Returns how many. */
    private int listLines(int line, int[] pairs) {
        int count = 0;
        for (int tap = 0; tap < lines.outerTaps; tap++) {
            int offset = lines.offset(line, tap);
            if (offset != Lines.OUTSIDE) {
                pairs[2 * count] = offset;
                pairs[2 * count + 1] = tap * lineWeights;
                count++;
            }
        }
        return count;
    }

    /** For the usual filters, whose kernel knows the taps along a line. With a dilation, a line is so many in one. */
    private record ByLines(Kernel filter, int dilation) implements Slider {
        @Override
        public int height() {
            return KernelSpec.Filter.POSITIONS * dilation;
        }

        @Override
        public void slide(Arguments a, Slide inner, int lineCount, int first, int end) {
            int start = a.x.offset;
            int resultStride = a.out.stride;
            a.depth = lineCount;
            a.x.stride *= dilation;
            a.out.stride *= dilation;
            for (int position = first; position < first + dilation; position++) {
                int phase = Math.floorMod(inner.origin(position), dilation);
                a.x.offset = start + phase * inner.stride();
                a.first = Math.floorDiv(inner.origin(position), dilation);
                a.extent = Math.ceilDiv(inner.extent() - phase, dilation);
                a.rows = Math.ceilDiv(end - position, dilation);
                filter.run(a);
                a.out.offset += resultStride;
            }
        }
    }

    /** Positions up to {@code end} that have the same taps inside the operand. */
    private record Run(int end, int firstTap, int endTap) {}

    /** For any window. All lines have their first tap listed before any second, so a run's taps are a part of the list. */
    private record ByTaps(Kernel several, int height, Kernel single, List<Run> runs) implements Slider {
        static ByTaps of(Kernels kernels, MapOp op, Slide inner, int channels) {
            List<Run> runs = new ArrayList<>();
            for (int at = 0; at < inner.positions(); at = runs.getLast().end) {
                Run run = new Run(at + inner.sameTaps(at), inner.firstTap(at), inner.endTap(at));
                if (at > 0 && runs.getLast().firstTap == run.firstTap && runs.getLast().endTap == run.endTap) {
                    runs.removeLast();
                }
                runs.add(run);
            }
            // Of the two wide tiles, the one that repeats less work at the end of a row.
            int lanes = kernels.geometry().lanes();
            int most = KernelSpec.Taps.MOST_VECTORS;
            boolean widest = Math.floorMod(-channels, most * lanes) <= Math.floorMod(-channels, (most - 1) * lanes);
            KernelSpec.Taps tile = KernelSpec.Taps.tall(op, Math.clamp(channels / lanes, 1, widest ? most : most - 1));
            Kernel single = kernels.get(new KernelSpec.Taps(op, 1, tile.vectors()));
            return new ByTaps(kernels.get(tile), tile.positions(), single, runs);
        }

        @Override
        public void list(Arguments a, Slide inner, int count) {
            for (int i = count; i < count * inner.size(); i++) {
                a.offsets[2 * i] = a.offsets[2 * (i - count)] + inner.dilation() * inner.stride();
                a.offsets[2 * i + 1] = a.offsets[2 * (i - count) + 1] + a.y.stride;
            }
        }

        @Override
        public void slide(Arguments a, Slide inner, int lineCount, int first, int end) {
            int origin = a.x.offset;
            a.x.stride = inner.step() * inner.stride();
            int position = first;
            for (int i = 0; position < end; i++) {
                Run run = runs.get(i);
                if (position < run.end) {
                    a.first = run.firstTap * lineCount;
                    a.depth = run.endTap * lineCount;
                    a.rows = Math.min(end, run.end) - position;
                    a.x.offset = origin + inner.origin(position) * inner.stride();
                    (a.rows < height ? single : several).run(a);
                    a.out.offset += a.rows * a.out.stride;
                    position += a.rows;
                }
            }
        }
    }
}
