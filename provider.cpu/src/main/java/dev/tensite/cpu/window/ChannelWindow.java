package dev.tensite.cpu.window;

import dev.tensite.ElementType;
import dev.tensite.cpu.command.Assembly;
import dev.tensite.cpu.command.ParallelCommand;
import dev.tensite.cpu.command.Split;
import dev.tensite.cpu.kernel.Arguments;
import dev.tensite.cpu.kernel.Block;
import dev.tensite.cpu.kernel.Geometry;
import dev.tensite.cpu.kernel.Kernel;
import dev.tensite.cpu.kernel.KernelSpec;
import dev.tensite.cpu.kernel.Kernels;
import dev.tensite.cpu.kernel.MapOp;
import dev.tensite.cpu.memory.Frame;
import dev.tensite.cpu.memory.Layout;
import dev.tensite.cpu.memory.Placed;
import dev.tensite.cpu.memory.Region;
import dev.tensite.cpu.memory.Scratch;
import dev.tensite.cpu.pipeline.Pipeline;
import java.util.Arrays;

/** A window that treats each channel by itself: depthwise convolution, or pooling. */
final class ChannelWindow extends ParallelCommand {
    /** Results that gather before the epilogue takes them. */
    private static final int BLOCK = 4096;

    private static final int MOST_CHANNELS = 512;

    private final Placed input;
    private final Lines lines;
    private final Region weights;
    private final Placed start;
    private final Pipeline epilogue;
    private final Geometry geometry;
    private final Kernel several;
    private final Kernel single;
    private final Split channels;
    private final Split positions;
    private final Split stretches;

    /**
     * Makes the next command of an assembly.
     *
     * @param weights one row of channels for each tap
     * @param start a row with the value that each channel starts from
     */
    ChannelWindow(
            Assembly assembly, MapOp op, Placed input, Lines lines, Region weights, Placed start, Pipeline epilogue) {
        this.input = input;
        this.lines = lines;
        this.weights = weights;
        this.start = start;
        this.epilogue = epilogue;
        geometry = assembly.geometry();
        several = assembly.kernels().get(new KernelSpec.Taps(op, Kernels.WINDOW_POSITIONS));
        single = assembly.kernels().get(new KernelSpec.Taps(op, 1));
        channels = Split.atMost(start.size(), MOST_CHANNELS, geometry.lanes());
        positions = Split.atMost(lines.inner.positions(), BLOCK / channels.step(), Kernels.WINDOW_POSITIONS);
        stretches = Split.tasks(lines.count * positions.count(), 2L * positions.step() * channels.step());
        assembly.use(input.region(), weights, start.region());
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
        int stride = geometry.pad(width);
        float[] tile = scratch.floats(Scratch.Use.TILE, positions.step() * stride);
        scratch.tile.set(tile, 0, stride);
        a.out.set(tile, 0, stride);
        a.columns = stride;
        weights.point(a.y, frame, channel, 0);
        start.region().point(a.z, frame, start.layout().offset() + channel, 0);
        for (int stretch = stretches.start(band); stretch < stretches.end(band); stretch++) {
            int line = stretch / positions.count();
            int first = positions.start(stretch % positions.count());
            int count = positions.size(stretch % positions.count());
            slide(frame, scratch, line, first, first + count, channel);
            epilogue.run(frame, scratch, line * positions.total() + first, count, channel, width, true);
        }
    }

    /** Computes positions of a line, in runs that have the same taps inside the operand. */
    private void slide(Frame frame, Scratch scratch, int line, int first, int end, int channel) {
        Arguments a = scratch.arguments;
        Slide inner = lines.inner;
        int[] outerOffsets = scratch.ints(Scratch.Use.RIGHT, lines.outerTaps);
        for (int tap = 0; tap < lines.outerTaps; tap++) {
            outerOffsets[tap] = lines.offset(line, tap);
        }
        int step = inner.step() * inner.stride();
        int position = first;
        while (position < end) {
            int firstTap = inner.firstTap(position);
            int endTap = inner.endTap(position);
            int count = Math.min(end - position, inner.sameTaps(position));
            listTaps(scratch, outerOffsets, firstTap, endTap);
            int origin = input.layout().offset() + inner.origin(position) * inner.stride() + channel;
            input.region().point(a.x, frame, origin, step);
            a.out.offset = (position - first) * a.out.stride;
            int grouped = count - count % Kernels.WINDOW_POSITIONS;
            if (grouped > 0) {
                a.rows = grouped;
                several.run(a);
            }
            if (grouped < count) {
                a.x.offset += grouped * step;
                a.out.offset += grouped * a.out.stride;
                a.rows = count - grouped;
                single.run(a);
            }
            position += count;
        }
    }

    private void listTaps(Scratch scratch, int[] outerOffsets, int firstTap, int endTap) {
        Slide inner = lines.inner;
        int[] taps = scratch.ints(Scratch.Use.LEFT, 2 * lines.outerTaps * (endTap - firstTap));
        int count = 0;
        for (int outer = 0; outer < lines.outerTaps; outer++) {
            for (int tap = firstTap; tap < endTap && outerOffsets[outer] != Lines.OUTSIDE; tap++) {
                taps[count++] = outerOffsets[outer] + tap * inner.dilation() * inner.stride();
                taps[count++] = (outer * inner.size() + tap) * channels.total();
            }
        }
        scratch.arguments.offsets = taps;
        scratch.arguments.depth = count / 2;
    }

    /** A row of one value. */
    static Placed filled(int channels, float value) {
        float[] row = new float[channels + Block.SLACK];
        Arrays.fill(row, value);
        return new Placed(Region.of(row, 0, channels), ElementType.FLOAT32, Layout.rowMajor(channels));
    }
}
