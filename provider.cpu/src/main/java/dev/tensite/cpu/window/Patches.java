package dev.tensite.cpu.window;

import dev.tensite.cpu.kernel.Arguments;
import dev.tensite.cpu.kernel.Block;
import dev.tensite.cpu.kernel.Kernels;
import dev.tensite.cpu.memory.Frame;
import dev.tensite.cpu.memory.Placed;
import dev.tensite.cpu.memory.Scratch;
import dev.tensite.cpu.product.Left;
import dev.tensite.cpu.product.RowCopier;
import java.util.Arrays;

/**
 * The left operand of a convolution as a matrix product: a row for each position, holding the channels of one tap after
 * those of another. Only the block in use is ever written out.
 */
final class Patches implements Left {
    private final Placed input;
    private final Lines lines;
    private final RowCopier copier;

    /** Channels in a group. */
    private final int channels;

    /** Whether the taps along a line follow one another in memory, so that one copy takes them all. */
    private final boolean adjacent;

    Patches(Kernels kernels, Placed input, Lines lines, int channels) {
        this.input = input;
        this.lines = lines;
        this.channels = channels;
        adjacent = (long) lines.inner.stride() * lines.inner.dilation() == channels;
        copier = new RowCopier(kernels, adjacent ? lines.inner.size() * channels : channels);
    }

    @Override
    public void copy(Frame frame, Scratch scratch, int group, int row, int rows, int firstTerm, int terms) {
        Arguments a = scratch.loading;
        Slide inner = lines.inner;
        int block = a.out.offset;
        int span = inner.size() * channels;
        int done = 0;
        while (done < rows) {
            int line = (row + done) / inner.positions();
            int position = (row + done) % inner.positions();
            int count = Math.min(rows - done, inner.sameTaps(position));
            int low = inner.firstTap(position) * channels;
            int high = inner.endTap(position) * channels;
            int origin = input.start() + group * channels + inner.origin(position) * inner.stride();
            // Terms are written in rising order, so that what a copy writes beyond its end is overwritten.
            for (int tap = firstTerm / span; tap * span < firstTerm + terms; tap++) {
                int from = Math.max(firstTerm - tap * span, 0);
                int to = Math.min(firstTerm + terms - tap * span, span);
                int offset = lines.offset(line, tap);
                int first = Math.clamp(low, from, to);
                int end = offset == Lines.OUTSIDE ? first : Math.clamp(high, first, to);
                int target = block + done * a.out.stride + tap * span - firstTerm;
                clear(a.out, target + from, first - from, count);
                copyTaps(a, input.region().floats(frame), origin + offset, target, first, end, count);
                clear(a.out, target + end, to - end, count);
            }
            done += count;
        }
    }

    private static void clear(Block block, int at, int length, int rows) {
        for (int row = 0; row < rows && length > 0; row++) {
            Arrays.fill(block.floats, at + row * block.stride, at + row * block.stride + length, 0);
        }
    }

    /** Copies the terms {@code first} to {@code end} of the taps along the line, for some positions. */
    private void copyTaps(Arguments a, float[] source, int origin, int target, int first, int end, int positions) {
        Slide inner = lines.inner;
        int term = first;
        while (term < end) {
            int tap = term / channels;
            int stop = adjacent ? end : Math.min(end, (tap + 1) * channels);
            int from = origin + tap * inner.dilation() * inner.stride() + term - tap * channels;
            a.out.offset = target + term;
            copier.copy(a, source, from, inner.step() * inner.stride(), positions, stop - term);
            term = stop;
        }
    }
}
