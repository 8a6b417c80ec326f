package dev.tensite.cpu.window;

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
import dev.tensite.cpu.memory.Placed;
import dev.tensite.cpu.memory.Scratch;
import dev.tensite.cpu.pipeline.Pipeline;
import dev.tensite.cpu.product.PanelShape;
import dev.tensite.cpu.product.Tiling;
import dev.tensite.program.Conv;
import dev.tensite.program.Ints;
import dev.tensite.program.Window;
import org.jspecify.annotations.Nullable;

/**
 * A 3 by 3 convolution by Winograd's minimal filtering F(2x2, 3x3): 16 multiplications for four results in place of 36.
 * Its transforms only add and halve, so it is about as accurate as the direct sum; larger patches would not be.
 */
final class Winograd extends ParallelCommand {
    private static final int POINTS = WinogradFilters.POINTS;

    /** With fewer channels the transforms cost more than they save. */
    private static final int FEWEST_CHANNELS = 16;

    /** With fewer patches the time goes into reading weights, which are 16/9 as large here. */
    private static final int FEWEST_PATCHES = 24;

    /** Elements of the transformed patches and their products in one task. */
    private static final int BLOCK = 49_152;

    private static final int CACHED_WEIGHTS = 1 << 17;

    /** The point that counts once towards each of a patch's results, and so can carry the bias. */
    private static final int BIAS_POINT = 5;

    private final WinogradInput input;
    private final WinogradFilters filters;
    private final @Nullable Placed bias;
    private final Pipeline epilogue;
    private final Tiling tiling;
    private final Kernel addBoth;
    private final Kernel subtractBoth;
    private final Kernel sum;
    private final Split patches;
    private final Split columns;

    static boolean suits(Conv conv, Placed input, Placed result) {
        Window window = conv.window();
        Ints ones = Ints.of(1, 1);
        return conv.groups() == 1
                && window.size().equals(Ints.of(3, 3))
                && window.strides().equals(ones)
                && window.dilations().equals(ones)
                && Math.min(input.extent(1), result.extent(1)) >= FEWEST_CHANNELS
                && Math.min(result.extent(2), result.extent(3)) >= 4
                && result.size() / result.extent(1) >= 4 * FEWEST_PATCHES;
    }

    Winograd(
            Assembly assembly, WinogradInput input, WinogradFilters filters, @Nullable Placed bias, Pipeline epilogue) {
        this.input = input;
        this.filters = filters;
        this.bias = bias;
        this.epilogue = epilogue;
        Kernels kernels = assembly.kernels();
        PanelShape shape = filters.shape();
        tiling = new Tiling(kernels, shape, Geometry.LEFT_TERMS, POINTS);
        addBoth = kernels.map(MapOp.ADD_BOTH);
        subtractBoth = kernels.map(MapOp.SUB_BOTH);
        sum = kernels.get(new KernelSpec.RowFold(MapOp.ADD));
        // Weights that outgrow the cache are read again for each band, so their bands are taller.
        int fewest = (POINTS * (long) shape.size() > CACHED_WEIGHTS ? 9 : 3) * Geometry.TILE_ROWS;
        int most = Math.max(fewest, BLOCK / POINTS / (shape.depth() + shape.columns()));
        patches = Split.atMost(input.count, most, Geometry.TILE_ROWS);
        int pieces = Math.max(Math.ceilDiv(assembly.threads(), patches.count()), Math.ceilDiv(shape.columns(), 512));
        columns = Split.into(shape.columns(), pieces, shape.geometry().panelWidth());
    }

    @Override
    protected int tasks() {
        return patches.count() * columns.count();
    }

    @Override
    protected void runTask(Frame frame, int task, Scratch scratch) {
        int first = patches.start(task / columns.count());
        int count = patches.size(task / columns.count());
        int column = columns.start(task % columns.count());
        int width = columns.size(task % columns.count());
        int stride = filters.shape().geometry().pad(width);
        int plane = Tiling.even(count) * stride;
        float[] products = scratch.floats(Scratch.Use.BETWEEN, POINTS * plane);
        for (int chunk = 0; chunk < tiling.chunks().count(); chunk++) {
            float[] left = transform(frame, scratch, first, count, chunk);
            for (int point = 0; point < POINTS; point++) {
                Arguments a = scratch.arguments;
                a.x.set(left, point * Tiling.chunkSize(count), 0);
                filters.region().point(a.y, frame, point * filters.shape().size(), 0);
                a.out.set(products, point * plane, stride);
                if (chunk == 0) {
                    Tiling.start(
                            frame, products, point * plane, count, stride, point == BIAS_POINT ? bias : null, column);
                }
                tiling.multiply(a, count, chunk, chunk + 1, column, width);
            }
        }
        // Four rows of points become the two rows of results, in the places of the first and the last.
        scratch.loading.rows = 1;
        scratch.loading.columns = 4 * plane;
        combine(scratch.loading, products, 0, 4 * plane, 0, products, 0, 12 * plane, 0);
        int patch = first;
        while (patch < first + count) {
            int run = input.run(patch, first + count);
            for (int half = 0; half < 2 && input.row(patch) + half < input.down.positions(); half++) {
                int from = half * 12 * plane + (patch - first) * stride;
                finishRow(frame, scratch, products, from, plane, patch, run, half, column, width);
            }
            patch += run;
        }
    }

    private float[] transform(Frame frame, Scratch scratch, int first, int count, int chunk) {
        int plane = Tiling.chunkSize(count);
        int channels = tiling.chunks().size(chunk);
        float[] left = scratch.floats(Scratch.Use.LEFT, POINTS * plane);
        int patch = first;
        while (patch < first + count) {
            int run = input.run(patch, first + count);
            int at = (patch - first) * Geometry.LEFT_STRIDE;
            input.transform(frame, scratch, patch, run, tiling.chunks().start(chunk), channels, left, at, plane);
            patch += run;
        }
        Tiling.padChunk(left, 0, POINTS * Tiling.even(count), channels);
        return left;
    }

    /** Turns four points {@code gap} apart into two results, for as many rows and columns as the arguments say. */
    private void combine(
            Arguments a,
            float[] points,
            int from,
            int gap,
            int stride,
            float[] out,
            int firstAt,
            int secondAt,
            int outStride) {
        a.x.set(points, from, stride);
        a.y.set(points, from + gap, stride);
        a.z.set(points, from + 2 * gap, stride);
        a.out.set(out, firstAt, outStride);
        addBoth.run(a);
        a.x.offset += gap;
        a.y.offset += gap;
        a.z.offset += gap;
        a.out.offset = secondAt;
        subtractBoth.run(a);
    }

    /** Completes the upper or the lower row of results of a run of patches. */
    private void finishRow(
            Frame frame,
            Scratch scratch,
            float[] products,
            int from,
            int plane,
            int patch,
            int run,
            int half,
            int column,
            int width) {
        Arguments a = scratch.loading;
        int stride = filters.shape().geometry().pad(width);
        float[] tile = scratch.floats(Scratch.Use.TILE, 2 * run * stride + 1);
        a.rows = run;
        a.columns = stride;
        combine(a, products, from, plane, stride, tile, 0, stride, 2 * stride);
        scratch.tile.set(tile, 0, stride);

        int row = input.row(patch) + half;
        int count = Math.min(2 * run, input.across.positions() - input.column(patch));
        if (!isFinite(a, tile, count * stride)) {
            repair(frame, scratch.tile, patch, row, count, column, width);
        }
        int position =
                (input.image(patch) * input.down.positions() + row) * input.across.positions() + input.column(patch);
        epilogue.run(frame, scratch, position, count, column, width, true);
    }

    private boolean isFinite(Arguments a, float[] values, int count) {
        a.x.set(values, 0, 0);
        a.out.set(values, count, 0);
        a.rows = 1;
        a.columns = count;
        a.scalar = 0;
        sum.run(a);
        return Float.isFinite(values[count]);
    }

    /** The transforms subtract an infinite input from itself, so results that are not finite are summed directly. */
    private void repair(Frame frame, Block tile, int patch, int row, int count, int column, int width) {
        for (int position = 0; position < count; position++) {
            for (int i = 0; i < width; i++) {
                int at = position * tile.stride + i;
                if (!Float.isFinite(tile.floats[at])) {
                    float start = bias == null ? 0 : bias.region().floats(frame)[bias.start() + column + i];
                    tile.floats[at] = start
                            + input.convolve(
                                    frame,
                                    filters,
                                    input.image(patch),
                                    row,
                                    input.column(patch) + position,
                                    column + i);
                }
            }
        }
    }
}
