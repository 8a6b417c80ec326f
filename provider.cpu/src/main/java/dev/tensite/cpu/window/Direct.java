package dev.tensite.cpu.window;

import dev.tensite.cpu.command.Assembly;
import dev.tensite.cpu.command.ParallelCommand;
import dev.tensite.cpu.command.Split;
import dev.tensite.cpu.kernel.Arguments;
import dev.tensite.cpu.kernel.Geometry;
import dev.tensite.cpu.kernel.Kernel;
import dev.tensite.cpu.kernel.KernelSpec;
import dev.tensite.cpu.memory.Frame;
import dev.tensite.cpu.memory.Layout;
import dev.tensite.cpu.memory.Placed;
import dev.tensite.cpu.memory.Scratch;
import dev.tensite.cpu.pipeline.Destination;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A convolution whose tiles read each tap from a {@link Ring}. That copies an element once, where {@link Patches} copy it
 * for each tap, which counts when there are few filters to share the cost.
 */
final class Direct extends ParallelCommand {
    /** Positions in a tile of one, two and three vectors. */
    private static final int[] HEIGHTS = {0, 7, 6, 3};

    /** A line must hold the tallest tile. */
    private static final int SHORTEST_LINE = 7;

    /** Shorter lines lose more on their last tile than they save, unless groups make patches small. */
    private static final int LONG_LINE = 12;

    private static final int SHORTEST_PIECE = 56;

    /** A longer window overlaps so much of the next piece that gathering its taps copies less. */
    private static final int LONGEST_WINDOW = 40;

    /** Bounds the ring, whose pieces do not get shorter with more channels. */
    private static final int MOST_CHANNEL_LINES = 8192;

    /** Weights of a group that stay in the second-level cache from one line to the next. */
    private static final int MOST_WEIGHTS = 120_000;

    /** A task takes narrow groups until they have this many filters. */
    private static final int SET_FILTERS = 512;

    /** Elements of a ring, and of the results of a line. */
    private static final int RING = 32_768;

    private static final int RESULTS = 8192;

    private static final int MOST_LINES = 64;
    private static final int TASKS_PER_THREAD = 4;

    private final Ring ring;
    private final Slide down;
    private final DirectFilters filters;
    private final Destination destination;
    private final Split sets;
    private final Split bands;
    private final int pieces;

    /** Positions in the longest piece of a line. The others have as many, or one less. */
    private final int positions;

    /** Elements in a line of one group. */
    private final int lineSize;

    /** For each place of the window's first line in the ring, where each run lies. */
    private final int[][] offsets;

    /** By the number of vectors. */
    private final Kernel[] tall = new Kernel[HEIGHTS.length];

    /** A lower tile of two vectors, if a line is better covered with some of those. */
    private final @Nullable Kernel low;

    static boolean suits(Slide down, Slide across, Placed weights, int groups) {
        return across.positions() >= (groups > 1 ? SHORTEST_LINE : LONG_LINE)
                && Math.max(down.reach(), Math.max(across.reach(), across.step())) <= LONGEST_WINDOW
                && (long) down.reach() * groups * weights.extent(1) <= MOST_CHANNEL_LINES
                && weights.size() / groups <= MOST_WEIGHTS;
    }

    /** Makes the next command of an assembly. */
    Direct(Assembly assembly, Ring ring, Slide down, DirectFilters filters, Destination destination) {
        this.ring = ring;
        this.down = down;
        this.filters = filters;
        this.destination = destination;
        sets = Split.atMost(destination.columns() / filters.filters(), SET_FILTERS / filters.filters(), 1);
        int most = Math.min(
                RING / down.reach() / sets.step() / (ring.size(2) - ring.size(1)),
                RESULTS / sets.step() / filters.filters());
        pieces = Math.ceilDiv(ring.across.positions(), Math.max(most, SHORTEST_PIECE));
        positions = Math.ceilDiv(ring.across.positions(), pieces);
        lineSize = ring.size(positions);
        int wanted = assembly.threads() == 1 ? 1 : TASKS_PER_THREAD * assembly.threads();
        int cuts = Math.ceilDiv(wanted, ring.input.extent(0) * pieces * sets.count());
        bands = Split.into(down.positions(), Math.max(cuts, Math.ceilDiv(down.positions(), MOST_LINES)), 1);
        offsets = new int[down.reach()][down.size() * ring.runs()];
        for (int place = 0; place < offsets.length; place++) {
            int top = place;
            Arrays.setAll(
                    offsets[place],
                    i -> placeOf(top + i / ring.runs() * down.dilation()) + ring.offset(i % ring.runs(), positions));
        }

        for (int column = 0; column < filters.filters(); column += filters.vectors(column) * filters.lanes()) {
            int vectors = filters.vectors(column);
            tall[vectors] = kernel(assembly, HEIGHTS[vectors], vectors);
        }
        // A further kernel has to save a thirtieth.
        boolean wasteful = 30 * Math.floorMod(-positions, HEIGHTS[2]) > positions;
        low = wasteful && filters.vectors(0) == 2
                ? kernel(assembly, Math.min(HEIGHTS[2] - 1, Math.ceilDiv(positions, 2)), 2)
                : null;
    }

    private Kernel kernel(Assembly assembly, int height, int vectors) {
        return assembly.kernels().get(new KernelSpec.Direct(height, vectors, ring.pitch, ring.run));
    }

    /** Where the ring holds a line of the input, for the first group of a set. */
    private int placeOf(int line) {
        return Math.floorMod(line, down.reach()) * Geometry.spread(sets.step() * lineSize);
    }

    @Override
    protected int tasks() {
        return ring.input.extent(0) * bands.count() * pieces * sets.count();
    }

    @Override
    protected void runTask(Frame frame, int task, Scratch scratch) {
        int set = task % sets.count();
        int piece = task / sets.count() % pieces;
        int band = task / sets.count() / pieces % bands.count();
        int image = task / sets.count() / pieces / bands.count();
        int first = (int) ((long) piece * ring.across.positions() / pieces);
        int count = (int) ((piece + 1L) * ring.across.positions() / pieces) - first;
        int column = sets.start(set) * filters.filters();
        int width = sets.size(set) * filters.filters();
        float[] lines = scratch.floats(Scratch.Use.LEFT, placeOf(-1) + sets.step() * lineSize);
        Layout layout = ring.input.layout();

        int source = ring.input.start() + image * layout.stride(0) + sets.start(set) * ring.channels * layout.stride(1);
        int copied = 0;
        for (int line = bands.start(band); line < bands.end(band); line++) {
            int top = down.origin(line);
            for (copied = Math.max(copied, top); copied < Math.min(top + down.reach(), down.extent()); copied++) {
                scratch.arguments.x.set(lines, placeOf(copied), 0);
                int from = source + copied * down.stride();
                ring.copy(frame, scratch, from, sets.size(set), first, positions, scratch.arguments.x);
            }
            int row = (image * down.positions() + line) * ring.across.positions() + first;
            // What a group of less than a vector writes beyond its last filter, the next one overwrites.
            destination.open(
                    frame, scratch, row, count, column, width + Math.max(filters.lanes() - filters.filters(), 0));
            destination.pointAtStart(scratch.arguments.start, frame, scratch, column, width + filters.lanes());
            scratch.arguments.x.set(lines, 0, 0);
            convolve(frame, scratch, line, set, count);
            destination.finish(frame, scratch, row, count, column, width);
        }
    }

    private void convolve(Frame frame, Scratch scratch, int line, int set, int count) {
        Arguments a = scratch.arguments;
        a.offsets = offsets[Math.floorMod(down.origin(line), offsets.length)];
        a.first = down.firstTap(line) * ring.runs();
        a.depth = down.endTap(line) * ring.runs();
        destination.bound(a);
        int bias = a.start.offset;
        for (int i = 0; i < sets.size(set); i++) {
            int column = 0;
            while (column < filters.filters()) {
                int vectors = filters.vectors(column);
                int width = vectors * filters.lanes();
                filters.region().point(a.y, frame, filters.start(sets.start(set) + i, column), ring.run * width);
                a.gap = filters.place(column + width - filters.lanes()) - column;
                a.x.offset = i * lineSize;
                a.start.offset = bias + i * filters.filters() + column;
                a.out.follow(scratch.tile, false);
                a.out.offset += i * filters.filters() + column;
                coverLine(a, vectors, count);
                column += width;
            }
        }
    }

    private void coverLine(Arguments a, int vectors, int count) {
        a.rows = count;
        if (vectors == 2 && low != null) {
            int tiles = Math.ceilDiv(count, HEIGHTS[2]);
            a.rows = Math.max(0, tiles - (tiles * HEIGHTS[2] - count)) * HEIGHTS[2];
        }
        tall[vectors].run(a);
        if (a.rows < count) {
            a.x.offset += a.rows * ring.pitch;
            a.out.offset += a.rows * a.out.stride;
            a.rows = count - a.rows;
            Objects.requireNonNull(low).run(a);
        }
    }
}
