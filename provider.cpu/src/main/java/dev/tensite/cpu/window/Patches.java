package dev.tensite.cpu.window;

import dev.tensite.cpu.kernel.Geometry;
import dev.tensite.cpu.memory.Frame;
import dev.tensite.cpu.memory.Placed;
import dev.tensite.cpu.memory.Scratch;
import dev.tensite.cpu.product.Left;
import java.util.Arrays;

/**
 * The left operand of a convolution as a matrix product: a row for each position, holding the channels of one tap after
 * those of another. Only the block in use is ever written out.
 */
final class Patches implements Left {
    private final Placed input;
    private final Lines lines;

    /** Channels in a group. */
    private final int channels;

    /** Whether the taps along a line follow one another in memory, so that one copy takes them all. */
    private final boolean adjacent;

    Patches(Placed input, Lines lines, int channels) {
        this.input = input;
        this.lines = lines;
        this.channels = channels;
        adjacent = (long) lines.inner.stride() * lines.inner.dilation() == channels;
    }

    @Override
    public void copy(Frame frame, Scratch scratch, int group, int row, int rows, int firstTerm, int terms) {
        float[] source = input.region().floats(frame);
        float[] block = scratch.loading.out.floats;
        Slide inner = lines.inner;
        int span = inner.size() * channels;
        int done = 0;
        while (done < rows) {
            int line = (row + done) / inner.positions();
            int first = (row + done) % inner.positions();
            int count = Math.min(rows - done, inner.positions() - first);
            for (int tap = firstTerm / span; tap * span < firstTerm + terms; tap++) {
                int from = Math.max(firstTerm - tap * span, 0);
                int to = Math.min(firstTerm + terms - tap * span, span);
                int offset = lines.offset(line, tap);
                int target = scratch.loading.out.offset + done * Geometry.LEFT_STRIDE + tap * span - firstTerm;
                for (int position = first; position < first + count; position++, target += Geometry.LEFT_STRIDE) {
                    if (offset == Lines.OUTSIDE) {
                        Arrays.fill(block, target + from, target + to, 0);
                    } else {
                        copyTaps(source, input.start() + group * channels + offset, position, block, target, from, to);
                    }
                }
            }
            done += count;
        }
    }

    /** Copies the terms {@code from} to {@code to} of the taps along the line. */
    private void copyTaps(float[] source, int lineStart, int position, float[] block, int target, int from, int to) {
        Slide inner = lines.inner;
        int low = Math.clamp(inner.firstTap(position) * channels, from, to);
        int high = Math.clamp(inner.endTap(position) * channels, low, to);
        if (low > from || high < to) {
            Arrays.fill(block, target + from, target + to, 0);
        }
        int origin = lineStart + inner.origin(position) * inner.stride();
        if (adjacent && low < high) {
            System.arraycopy(source, origin + low, block, target + low, high - low);
            return;
        }
        int tapStride = inner.dilation() * inner.stride();
        int term = low;
        for (int tap = low / channels; term < high; tap++) {
            int end = Math.min(high, (tap + 1) * channels);
            System.arraycopy(source, origin + tap * tapStride + term - tap * channels, block, target + term, end - term);
            term = end;
        }
    }
}
