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

    /** The patches and filters of one task, and where their products gather: a plane of rows for each point. */
    private record Band(int first, int count, int column, int width, int stride) {
        float[] products(Scratch scratch) {
            return scratch.floats(Scratch.Use.BETWEEN, POINTS * plane());
        }

        int plane() {
            return Tiling.even(count) * stride;
        }

        int end() {
            return first + count;
        }
    }

    @Override
    protected void runTask(Frame frame, int task, Scratch scratch) {
        int piece = task / columns.count();
        int strip = task % columns.count();
        int stride = filters.shape().geometry().pad(columns.size(strip));
        Band band =
                new Band(patches.start(piece), patches.size(piece), columns.start(strip), columns.size(strip), stride);
        for (int chunk = 0; chunk < tiling.chunks().count(); chunk++) {
            multiply(frame, scratch, band, chunk, transform(frame, scratch, band, chunk));
        }

        // Four rows of points become the two rows of results, in the places of the first and the last.
        Arguments a = scratch.loading;
        int pointRow = 4 * band.plane();
        a.rows = 1;
        a.columns = pointRow;
        a.x.set(band.products(scratch), 0, 0);
        a.out.set(band.products(scratch), 0, 0);
        combine(a, pointRow, 3 * pointRow);
        for (int patch = band.first; patch < band.end(); patch += input.run(patch, band.end())) {
            for (int half = 0; half < 2 && input.row(patch) + half < input.down.positions(); half++) {
                finishRow(frame, scratch, band, patch, half);
            }
        }
    }

    private float[] transform(Frame frame, Scratch scratch, Band band, int chunk) {
        int plane = Tiling.chunkSize(band.count);
        int channels = tiling.chunks().size(chunk);
        float[] left = scratch.floats(Scratch.Use.LEFT, POINTS * plane);
        for (int patch = band.first; patch < band.end(); patch += input.run(patch, band.end())) {
            int at = (patch - band.first) * Geometry.LEFT_STRIDE;
            int run = input.run(patch, band.end());
            input.transform(frame, scratch, patch, run, tiling.chunks().start(chunk), channels, left, at, plane);
        }
        Tiling.padChunk(left, 0, POINTS * Tiling.even(band.count), channels);
        return left;
    }

    private void multiply(Frame frame, Scratch scratch, Band band, int chunk, float[] left) {
        Arguments a = scratch.arguments;
        float[] products = band.products(scratch);
        for (int point = 0; point < POINTS; point++) {
            a.x.set(left, point * Tiling.chunkSize(band.count), 0);
            filters.region().point(a.y, frame, point * filters.shape().size(), 0);
            a.out.set(products, point * band.plane(), band.stride);
            if (chunk == 0) {
                Placed start = point == BIAS_POINT ? bias : null;
                Tiling.start(frame, products, a.out.offset, band.count, band.stride, start, band.column);
            }
            tiling.multiply(a, band.count, chunk, chunk + 1, band.column, band.width);
        }
    }

    /** Turns four points, {@code gap} apart from x on, into two results, {@code outGap} apart from out on. */
    private void combine(Arguments a, int gap, int outGap) {
        a.y.set(a.x.floats, a.x.offset + gap, a.x.stride);
        a.z.set(a.x.floats, a.x.offset + 2 * gap, a.x.stride);
        addBoth.run(a);
        a.x.offset += gap;
        a.y.offset += gap;
        a.z.offset += gap;
        a.out.offset += outGap;
        subtractBoth.run(a);
    }

    /** Completes the upper or the lower row of results of the run of patches that starts at {@code patch}. */
    private void finishRow(Frame frame, Scratch scratch, Band band, int patch, int half) {
        Arguments a = scratch.loading;
        int run = input.run(patch, band.end());
        float[] tile = scratch.floats(Scratch.Use.TILE, 2 * run * band.stride + 1);
        a.rows = run;
        a.columns = band.stride;
        int from = half * 12 * band.plane() + (patch - band.first) * band.stride;
        a.x.set(band.products(scratch), from, band.stride);
        a.out.set(tile, 0, 2 * band.stride);
        combine(a, band.plane(), band.stride);
        scratch.tile.set(tile, 0, band.stride);

        int row = input.row(patch) + half;
        int count = Math.min(2 * run, input.across.positions() - input.column(patch));
        if (!isFinite(a, tile, count * band.stride)) {
            repair(frame, tile, band, patch, row, count);
        }
        int line = input.image(patch) * input.down.positions() + row;
        epilogue.run(
                frame,
                scratch,
                line * input.across.positions() + input.column(patch),
                count,
                band.column,
                band.width,
                true);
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
    private void repair(Frame frame, float[] tile, Band band, int patch, int row, int count) {
        for (int position = 0; position < count; position++) {
            for (int filter = band.column; filter < band.column + band.width; filter++) {
                int at = position * band.stride + filter - band.column;
                if (!Float.isFinite(tile[at])) {
                    float sum = input.convolve(
                            frame, filters, input.image(patch), row, input.column(patch) + position, filter);
                    tile[at] = bias == null ? sum : sum + bias.region().floats(frame)[bias.start() + filter];
                }
            }
        }
    }
}
