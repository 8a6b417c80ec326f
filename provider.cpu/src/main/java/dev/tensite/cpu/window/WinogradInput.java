package dev.tensite.cpu.window;

import dev.tensite.cpu.kernel.Arguments;
import dev.tensite.cpu.kernel.Block;
import dev.tensite.cpu.kernel.Geometry;
import dev.tensite.cpu.kernel.Kernel;
import dev.tensite.cpu.kernel.Kernels;
import dev.tensite.cpu.kernel.MapOp;
import dev.tensite.cpu.memory.Frame;
import dev.tensite.cpu.memory.Placed;
import dev.tensite.cpu.memory.Scratch;
import java.util.Arrays;

/**
 * The input of a {@link Winograd} convolution as overlapping patches of 4 by 4 positions, numbered along the lines of
 * each image. A patch yields 2 by 2 results.
 */
final class WinogradInput {
    /** Each of the four points of a line is the difference of two of its positions, but the second is their sum. */
    private static final int[] FIRST = {0, 1, 2, 1};

    private static final int[] SECOND = {2, 2, 1, 3};

    final Slide down;
    final Slide across;
    final int patchesDown;
    final int patchesAcross;
    final int count;

    private final Placed input;
    private final Geometry geometry;
    private final Kernel add;
    private final Kernel subtract;

    WinogradInput(Kernels kernels, Placed input, Slide down, Slide across) {
        this.input = input;
        this.down = down;
        this.across = across;
        patchesDown = Math.ceilDiv(down.positions(), 2);
        patchesAcross = Math.ceilDiv(across.positions(), 2);
        count = input.extent(0) * patchesDown * patchesAcross;
        geometry = kernels.geometry();
        add = kernels.map(MapOp.ADD);
        subtract = kernels.map(MapOp.SUB);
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
     * Writes some channels of a run of patches as rows of left operands, one operand for each point.
     *
     * @param plane the distance between the operands of two points
     */
    void transform(
            Frame frame,
            Scratch scratch,
            int patch,
            int run,
            int channel,
            int channels,
            float[] target,
            int at,
            int plane) {
        Arguments a = scratch.loading;
        int stride = geometry.pad(channels);
        float[] line = scratch.floats(Scratch.Use.RIGHT, (2 * run + 2) * stride);
        for (int vertical = 0; vertical < 4; vertical++) {
            combineRows(frame, scratch, patch, run, channel, vertical, line, stride);
            a.rows = run;
            a.columns = stride;
            for (int horizontal = 0; horizontal < 4; horizontal++) {
                a.x.set(line, FIRST[horizontal] * stride, 2 * stride);
                a.y.set(line, SECOND[horizontal] * stride, 2 * stride);
                a.out.set(target, at + (4 * vertical + horizontal) * plane, Geometry.LEFT_STRIDE);
                (horizontal == 1 ? add : subtract).run(a);
            }
        }
    }

    /** Combines two input rows under the whole run, so that neighbouring patches share the work. */
    private void combineRows(
            Frame frame, Scratch scratch, int patch, int run, int channel, int point, float[] line, int stride) {
        int origin = across.origin(column(patch));
        int length = 2 * run + 2;
        int first = Math.clamp(-origin, 0, length);
        int end = Math.clamp(across.extent() - origin, first, length);
        Arrays.fill(line, 0, first * stride, 0);
        Arrays.fill(line, end * stride, length * stride, 0);
        if (first == end) {
            return;
        }
        Arguments a = scratch.loading;
        boolean dense = across.stride() == stride;
        a.rows = dense ? 1 : end - first;
        a.columns = dense ? (end - first) * stride : stride;
        int start = input.layout().offset()
                + image(patch) * input.layout().stride(0)
                + (origin + first) * across.stride()
                + channel;
        int top = down.origin(row(patch));
        pointAtRow(a.x, frame, scratch, start, top + FIRST[point]);
        pointAtRow(a.y, frame, scratch, start, top + SECOND[point]);
        a.out.set(line, first * stride, stride);
        (point == 1 ? add : subtract).run(a);
    }

    private void pointAtRow(Block block, Frame frame, Scratch scratch, int start, int row) {
        if (row < 0 || row >= down.extent()) {
            block.set(scratch.zeros(scratch.loading.columns), 0, 0);
        } else {
            input.region().point(block, frame, start + row * down.stride(), across.stride());
        }
    }

    /** One result by the definition of convolution, without its bias. Stops at NaN, which no further term changes. */
    float convolve(Frame frame, WinogradFilters filters, int image, int row, int column, int filter) {
        float[] values = input.region().floats(frame);
        float sum = 0;
        for (int y = down.firstTap(row); y < down.endTap(row); y++) {
            for (int x = across.firstTap(column); x < across.endTap(column); x++) {
                int at = input.start()
                        + image * input.layout().stride(0)
                        + (down.origin(row) + y) * down.stride()
                        + (across.origin(column) + x) * across.stride();
                for (int channel = 0; channel < filters.shape().depth() && !Float.isNaN(sum); channel++) {
                    sum += values[at + channel] * filters.weight(filter, channel, y, x);
                }
            }
        }
        return sum;
    }
}
