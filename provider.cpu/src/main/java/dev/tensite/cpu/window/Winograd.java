package dev.tensite.cpu.window;

import dev.tensite.cpu.command.Assembly;
import dev.tensite.cpu.command.ParallelCommand;
import dev.tensite.cpu.command.Split;
import dev.tensite.cpu.kernel.Arguments;
import dev.tensite.cpu.kernel.Block;
import dev.tensite.cpu.kernel.Geometry;
import dev.tensite.cpu.kernel.Kernel;
import dev.tensite.cpu.kernel.KernelSpec;
import dev.tensite.cpu.memory.Frame;
import dev.tensite.cpu.memory.Placed;
import dev.tensite.cpu.memory.Scratch;
import dev.tensite.cpu.pipeline.Destination;
import dev.tensite.cpu.product.PanelShape;
import dev.tensite.cpu.product.Tiling;
import dev.tensite.program.Conv;
import dev.tensite.program.Ints;
import dev.tensite.program.Window;
import java.util.Arrays;

/**
 * A 3 by 3 convolution by Winograd's minimal filtering F(2x2, 3x3): 16 multiplications for four results in place of 36.
 * Its transforms only add and halve, so it is about as accurate as the direct sum; larger patches would not be.
 */
final class Winograd extends ParallelCommand {
    private static final int POINTS = WinogradFilters.POINTS;

    // With fewer channels, filters or pairs of them in a group, the transforms cost more than they save.
    private static final int FEWEST_CHANNELS = 24;
    private static final int FEWEST_FILTERS = 12;
    private static final int FEWEST_PAIRS = 800;

    /** With fewer patches the time goes into reading weights, which are 16/9 as large here. */
    private static final int FEWEST_PATCHES = 24;

    /** Elements of the transformed patches and their products in one task. */
    private static final int BLOCK = 49_152;

    private static final int CACHED_WEIGHTS = 1 << 17;

    /** A task takes at most this many filters of a group. */
    private static final int MOST_FILTERS = 512;

    /** Rows that are a multiple of this apart compete for the sets of the first-level cache. */
    private static final int CROWDED = 512;

    /** The point that counts once towards each of a patch's results, and so can carry the bias. */
    private static final int BIAS_POINT = 5;

    private final WinogradInput input;
    private final WinogradFilters filters;
    private final PanelShape shape;
    private final Destination destination;
    private final Tiling tiling;
    private final Kernel collect;
    private final Split patches;

    private final Split columns;
    private final int leftStride;

    static boolean suits(Conv conv, Placed input, Placed result) {
        Window window = conv.window();
        int channels = input.extent(1) / conv.groups();
        int filters = result.extent(1) / conv.groups();
        Ints ones = Ints.of(1, 1);
        return window.size().equals(Ints.of(3, 3))
                && window.strides().equals(ones)
                && window.dilations().equals(ones)
                && channels >= FEWEST_CHANNELS
                && filters >= FEWEST_FILTERS
                && (long) channels * filters >= FEWEST_PAIRS
                && Math.min(result.extent(2), result.extent(3)) >= 4
                && result.size() / result.extent(1) >= 4 * FEWEST_PATCHES;
    }

    /** Makes the next command of an assembly. The destination must not take sums directly. */
    Winograd(Assembly assembly, WinogradInput input, WinogradFilters filters, Destination destination) {
        this.input = input;
        this.filters = filters;
        this.destination = destination;
        shape = filters.shape();
        collect = assembly.kernels().get(new KernelSpec.Collect());

        // Weights that outgrow the cache are read again for each band, so their bands are taller.
        int fewest = (POINTS * (long) shape.size() > CACHED_WEIGHTS ? 9 : 3) * Geometry.TILE_ROWS;
        int most = Math.max(fewest, BLOCK / POINTS / (shape.depth() + shape.columns()));
        patches = Split.atMost(input.count, most, Geometry.TILE_ROWS);
        int pieces = Math.ceilDiv(assembly.threads(), patches.count() * filters.groups());
        pieces = Math.max(pieces, Math.ceilDiv(shape.columns(), MOST_FILTERS));
        columns = Split.into(shape.columns(), pieces, shape.panelWidth());
        int channels = shape.geometry().pad(shape.depth());
        leftStride = channels % CROWDED == 0 ? Geometry.spread(channels) : channels;
        tiling = new Tiling(assembly.kernels(), shape, patches, leftStride);
    }

    @Override
    protected int tasks() {
        return patches.count() * filters.groups() * columns.count();
    }

    @Override
    protected void runTask(Frame frame, int task, Scratch scratch) {
        int band = task / columns.count() / filters.groups();
        int group = task / columns.count() % filters.groups();
        int strip = task % columns.count();
        int first = patches.start(band);
        int count = patches.size(band);
        int end = first + count;

        // Patches and products each lie in a plane of rows for each point.
        Arguments spreading = scratch.loading;
        int channels = shape.depth();
        spreading.columns = shape.geometry().pad(channels);

        int leftPlane = Geometry.spread(count * leftStride);
        float[] left = scratch.floats(Scratch.Use.LEFT, Math.multiplyExact(POINTS, leftPlane));
        spreading.out.set(left, 0, leftStride);
        spreading.outGap = leftPlane;
        input.transform(frame, scratch, first, end, group * shape.depth());

        int width = columns.size(strip);
        int stride = shape.geometry().pad(width);
        int plane = Geometry.spread(count * stride);
        float[] products = scratch.floats(Scratch.Use.BETWEEN, POINTS * plane);
        Arguments a = scratch.arguments;
        for (int point = 0; point < POINTS; point++) {
            tiling.clearPadding(left, point * leftPlane, leftStride, count, channels);
            a.x.set(left, point * leftPlane, leftStride);
            a.out.set(products, point * plane, stride);
            multiply(frame, scratch, count, point, group, strip);
        }
        int column = group * shape.columns() + columns.start(strip);
        for (int patch = first; patch < end; patch += input.run(patch, end)) {
            a.x.set(products, (patch - first) * stride, stride);
            a.gap = plane;
            finish(frame, scratch, patch, input.run(patch, end), column, width);
        }
    }

    private void multiply(Frame frame, Scratch scratch, int rows, int point, int group, int strip) {
        Arguments a = scratch.arguments;
        int width = columns.size(strip);
        filters.region().point(a.y, frame, filters.start(point, group), 0);
        Tiling.begin(a, scratch, width);
        if (point == BIAS_POINT) {
            destination.pointAtStart(a.start, frame, scratch, group * shape.columns() + columns.start(strip), width);
        }
        tiling.multiplyAll(a, scratch, rows, columns.start(strip), width);
    }

    /** Completes the two rows of results of a run of patches, whose products the arguments point at. */
    private void finish(Frame frame, Scratch scratch, int patch, int run, int column, int width) {
        Arguments a = scratch.arguments;
        int stride = a.x.stride;
        int lanes = shape.geometry().lanes();
        a.outGap = 2 * run * stride;
        float[] tile = scratch.floats(Scratch.Use.TILE, 2 * a.outGap + lanes);
        a.out.set(tile, 0, stride);
        a.z.set(tile, 2 * a.outGap, 0);
        Arrays.fill(tile, a.z.offset, a.z.offset + lanes, 0);
        a.rows = run;
        a.columns = stride;
        collect.run(a);
        float total = 0;
        for (int i = 0; i < lanes; i++) {
            total += tile[a.z.offset + i];
        }
        int count = Math.min(2 * run, input.across.positions() - input.column(patch));
        for (int half = 0; half < 2 && input.row(patch) + half < input.down.positions(); half++) {
            int row = input.row(patch) + half;
            scratch.tile.set(tile, half * a.outGap, stride);
            if (!Float.isFinite(total)) {
                repair(frame, scratch.tile, patch, row, count, column, width);
            }
            int line = input.image(patch) * input.down.positions() + row;
            destination.finish(
                    frame, scratch, line * input.across.positions() + input.column(patch), count, column, width);
        }
    }

    /** The transforms subtract an infinite input from itself, so results that are not finite are summed directly. */
    private void repair(Frame frame, Block tile, int patch, int row, int count, int column, int width) {
        for (int position = 0; position < count; position++) {
            for (int filter = column; filter < column + width; filter++) {
                int at = tile.offset + position * tile.stride + filter - column;
                if (!Float.isFinite(tile.floats[at])) {
                    int across = input.column(patch) + position;
                    tile.floats[at] = destination.bias(frame, filter)
                            + input.convolve(frame, filters, input.image(patch), row, across, filter);
                }
            }
        }
    }
}
