package dev.tensite.cpu.window;

import dev.tensite.cpu.kernel.Arguments;
import dev.tensite.cpu.kernel.Kernel;
import dev.tensite.cpu.kernel.KernelSpec;
import dev.tensite.cpu.kernel.Kernels;
import dev.tensite.cpu.memory.Frame;
import dev.tensite.cpu.memory.Placed;
import dev.tensite.cpu.memory.Scratch;

/**
 * The input of a {@link Winograd} convolution as overlapping patches of 4 by 4 positions, numbered along the lines of
 * each image. A patch yields 2 by 2 results.
 */
final class WinogradInput {
    final Slide down;
    final Slide across;
    final int patchesDown;
    final int patchesAcross;
    final int count;

    private final Placed input;
    private final Kernel spread;

    WinogradInput(Kernels kernels, Placed input, Slide down, Slide across) {
        this.input = input;
        this.down = down;
        this.across = across;
        patchesDown = Math.ceilDiv(down.positions(), 2);
        patchesAcross = Math.ceilDiv(across.positions(), 2);
        count = input.extent(0) * patchesDown * patchesAcross;
        spread = kernels.get(new KernelSpec.Spread());
    }

    /** How many of the patches from {@code patch} to {@code end} lie on one line. */
    int run(int patch, int end) {
        return Math.min(end - patch, patchesAcross - patch % patchesAcross);
    }

    int image(int patch) {
        return patch / patchesAcross / patchesDown;
    }

    /** The row of a patch's first result. */
    int row(int patch) {
        return patch / patchesAcross % patchesDown * 2;
    }

    int column(int patch) {
        return patch % patchesAcross * 2;
    }

    /**
     * Spreads some channels of some patches as a {@link KernelSpec.Spread} does, with {@code out}, {@code outGap} and
     * {@code columns} of {@link Scratch#loading} as the caller has set them.
     */
    void transform(Frame frame, Scratch scratch, int first, int end, int channel) {
        Arguments a = scratch.loading;
        int patch = first;
        while (patch < end) {
            int top = down.origin(row(patch));
            int left = across.origin(column(patch));
            int start = input.start() + image(patch) * input.layout().stride(0) + channel;
            boolean rowsInside = top >= 0 && top + 4 <= down.extent();
            if (rowsInside && left >= 0 && left + 4 <= across.extent()) {
                a.rows = Math.min(run(patch, end), (across.extent() - left - 2) / 2);
                a.x.set(
                        input.region().floats(frame),
                        start + top * down.stride() + left * across.stride(),
                        across.stride());
                a.gap = down.stride();
            } else {
                a.rows = rowsInside ? 1 : run(patch, end);
                copyWithPadding(frame, scratch, start, top, left);
            }
            spread.run(a);
            a.out.offset += a.rows * a.out.stride;
            patch += a.rows;
        }
    }

    /** Points the arguments at a copy of the positions under patches that reach beyond the image. */
    private void copyWithPadding(Frame frame, Scratch scratch, int start, int top, int left) {
        Arguments a = scratch.loading;
        int length = 2 * a.rows + 2;
        a.gap = length * a.columns;
        float[] copy = scratch.floats(Scratch.Use.RIGHT, 4 * a.gap);
        a.x.set(copy, 0, a.columns);
        for (int y = 0; y < 4; y++) {
            for (int x = 0; x < length; x++) {
                int to = y * a.gap + x * a.columns;
                if (top + y < 0 || top + y >= down.extent() || left + x < 0 || left + x >= across.extent()) {
                    System.arraycopy(scratch.zeros(a.columns), 0, copy, to, a.columns);
                } else {
                    int from = start + (top + y) * down.stride() + (left + x) * across.stride();
                    System.arraycopy(input.region().floats(frame), from, copy, to, a.columns);
                }
            }
        }
    }

    /** One result by the definition of convolution, without its bias. Stops at NaN, which no further term changes. */
    float convolve(Frame frame, WinogradFilters filters, int image, int row, int column, int filter) {
        float[] values = input.region().floats(frame);
        int channels = filters.shape().depth();
        int group = input.start()
                + image * input.layout().stride(0)
                + filter / filters.shape().columns() * channels;
        float sum = 0;
        for (int y = down.firstTap(row); y < down.endTap(row); y++) {
            for (int x = across.firstTap(column); x < across.endTap(column); x++) {
                int at = group + (down.origin(row) + y) * down.stride() + (across.origin(column) + x) * across.stride();
                for (int channel = 0; channel < channels && !Float.isNaN(sum); channel++) {
                    sum += values[at + channel] * filters.weight(filter, channel, y, x);
                }
            }
        }
        return sum;
    }
}
