package dev.tensite.cpu.window;

import dev.tensite.cpu.kernel.Arguments;
import dev.tensite.cpu.kernel.Block;
import dev.tensite.cpu.kernel.Kernel;
import dev.tensite.cpu.kernel.KernelSpec;
import dev.tensite.cpu.kernel.Kernels;
import dev.tensite.cpu.memory.Frame;
import dev.tensite.cpu.memory.Placed;
import dev.tensite.cpu.memory.Scratch;
import java.util.Arrays;

/**
 * The few lines of an image that lie under a window, copied with their padding into a form in which neighbouring
 * positions are a constant apart. Each line is copied once, into the place of one that the window has left.
 */
abstract sealed class Ring {
    /** The most terms in a run. The first compiler gives up on longer tiles. */
    static final int LONGEST_RUN = 7;

    final Placed input;
    final Slide across;

    /** Channels in a group. */
    final int channels;

    /** The distance from one position to the next. */
    final int pitch;

    /** Terms that lie side by side. */
    final int run;

    private Ring(Placed input, Slide across, int channels, int pitch, int run) {
        this.input = input;
        this.across = across;
        this.channels = channels;
        this.pitch = pitch;
        this.run = run;
    }

    /** Whether an input can be read as it lies, with a plane for each channel, as images come. */
    static boolean takesPlanes(Slide across) {
        return across.stride() == 1
                && across.dilation() == 1
                && across.step() <= 4
                && across.size() > 1
                && across.size() <= LONGEST_RUN;
    }

    /** For an input whose channels are adjacent, unless the ring {@link #takesPlanes}. */
    static Ring of(Kernels kernels, Placed input, Slide across, int channels) {
        return takesPlanes(across) ? new Planes(input, across, channels) : new Blocks(kernels, input, across, channels);
    }

    /** Runs in one line of a filter. */
    abstract int runs();

    /** The tap along the line that a term belongs to. Terms are counted through all runs. */
    abstract int tap(int term);

    /** The channel of a term, which is beyond the last for one that only fills up a run. */
    abstract int channel(int term);

    /** Elements in a line of one group, for windows at some positions. */
    abstract int size(int positions);

    /** Where in such a line a run begins, for the first position. */
    abstract int offset(int index, int positions);

    /**
     * Copies a line of some groups, each after the other.
     *
     * @param from where the first channel is at the start of the input's line
     * @param first the first position of the window
     */
    abstract void copy(Frame frame, Scratch scratch, int from, int groups, int first, int positions, Block target);

    /** A line of each channel after the other. The taps along the line make a run. */
    private static final class Planes extends Ring {
        Planes(Placed input, Slide across, int channels) {
            super(input, across, channels, across.step(), across.size());
        }

        @Override
        int runs() {
            return channels;
        }

        @Override
        int tap(int term) {
            return term % run;
        }

        @Override
        int channel(int term) {
            return term / run;
        }

        @Override
        int size(int positions) {
            return offset(channels, positions);
        }

        @Override
        int offset(int index, int positions) {
            return index * ((positions - 1) * pitch + run);
        }

        @Override
        void copy(Frame frame, Scratch scratch, int from, int groups, int first, int positions, Block target) {
            int length = offset(1, positions);
            int origin = across.origin(first);
            int low = Math.clamp(-origin, 0, length);
            int high = Math.clamp(across.extent() - origin, low, length);
            for (int channel = 0; channel < groups * channels; channel++) {
                int at = target.offset + channel * length;
                Arrays.fill(target.floats, at, at + low, 0);
                if (low < high) {
                    int source = from + channel * input.layout().stride(1) + origin + low;
                    System.arraycopy(input.region().floats(frame), source, target.floats, at + low, high - low);
                }
                Arrays.fill(target.floats, at + high, at + length, 0);
            }
        }
    }

    /**
     * A line for each vector of channels. For a window that moves by several elements, these are dealt to as many lines,
     * so that one kernel serves all strides. A few channels make a run.
     */
    private static final class Blocks extends Ring {
        private static final int RUN = 4;

        private final Kernel strip;
        private final int blocks;
        private final int runsInTap;
        private final int reach;
        private final int phases;

        Blocks(Kernels kernels, Placed input, Slide across, int channels) {
            super(input, across, channels, kernels.geometry().lanes(), Math.min(channels, RUN));
            strip = kernels.get(new KernelSpec.Strip(1));
            blocks = Math.ceilDiv(channels, pitch);
            runsInTap = Math.ceilDiv(channels, run);
            reach = (across.size() - 1) * across.dilation();
            phases = Math.min(across.step(), reach + 1);
        }

        @Override
        int runs() {
            return across.size() * runsInTap;
        }

        @Override
        int tap(int term) {
            return term / run / runsInTap;
        }

        @Override
        int channel(int term) {
            return term % (run * runsInTap);
        }

        private int length(int positions) {
            return positions + reach / across.step();
        }

        @Override
        int size(int positions) {
            return phases * blocks * length(positions) * pitch;
        }

        @Override
        int offset(int index, int positions) {
            int element = tap(index * run) * across.dilation();
            int channel = channel(index * run);
            int line = channel / pitch * phases + element % across.step();
            return (line * length(positions) + element / across.step()) * pitch + channel % pitch;
        }

        @Override
        void copy(Frame frame, Scratch scratch, int from, int groups, int first, int positions, Block target) {
            Arguments a = scratch.loading;
            int length = length(positions);
            int gap = phases * length * pitch;
            for (int phase = 0; phase < phases; phase++) {
                int origin = across.origin(first) + phase;
                int low = Math.clamp(Math.ceilDiv(-origin, across.step()), 0, length);
                int high = Math.clamp(Math.ceilDiv(across.extent() - origin, across.step()), low, length);
                int at = target.offset + phase * length * pitch;
                int source = from + (origin + low * across.step()) * across.stride();
                a.x.set(input.region().floats(frame), source, across.step() * across.stride());
                a.out.set(target.floats, at + low * pitch, pitch);
                a.rows = high - low;
                for (int group = 0; group < groups; group++) {
                    a.x.offset = source + group * channels;
                    copyGroup(a, gap);
                }
                a.x.set(scratch.zeros(pitch), 0, 0);
                a.out.stride = gap;
                a.rows = groups * blocks;
                clear(a, at, 0, low);
                clear(a, at, high, length);
            }
        }

        /** Copies each vector of channels to a line, and moves on to the line after those. */
        private void copyGroup(Arguments a, int gap) {
            for (int block = 0; block < blocks; block++, a.x.offset += pitch, a.out.offset += gap) {
                strip.run(a);
            }
            // Terms that fill up a run meet zeros, and so must not be NaN.
            for (int channel = channels; channel < run * runsInTap; channel++) {
                int at = a.out.offset - gap + channel % pitch;
                for (int i = 0; i < a.rows; i++) {
                    a.out.floats[at + i * pitch] = 0;
                }
            }
        }

        /** Zeroes some positions in all lines. */
        private void clear(Arguments a, int at, int first, int end) {
            for (int position = first; position < end; position++) {
                a.out.offset = at + position * pitch;
                strip.run(a);
            }
        }
    }
}
