package dev.tensite.cpu.pipeline;

import dev.tensite.cpu.command.Assembly;
import dev.tensite.cpu.kernel.Arguments;
import dev.tensite.cpu.kernel.Block;
import dev.tensite.cpu.kernel.Geometry;
import dev.tensite.cpu.memory.Frame;
import dev.tensite.cpu.memory.Layout;
import dev.tensite.cpu.memory.Placed;
import dev.tensite.cpu.memory.Region;
import dev.tensite.cpu.memory.Scratch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a command leaves its sums, and what then becomes of them. If it can, the command writes straight to the result's
 * memory, so that waiting for that memory overlaps with computing, and any further steps work in place.
 */
public final class Destination {
    private final Geometry geometry;
    private final Region target;
    private final int offset;
    private final int stride;
    private final int columns;
    private final @Nullable Placed bias;
    private final @Nullable Placed addend;
    private final int addendStride;
    private final Ending.Bounds bounds;
    private final boolean clamps;
    private final boolean direct;
    private final @Nullable Pipeline steps;

    /**
     * Makes the destination of the next command, whose sums are rectangles of {@code target} with its axes in the given
     * order: the last one as columns, which are adjacent, and all others as rows, which are evenly spaced.
     *
     * @param exact whether the command writes floats, and none beyond a rectangle
     * @param read what the command itself reads, and so the result must not overwrite
     */
    public Destination(Assembly assembly, Ending ending, Placed target, int[] order, boolean exact, Region... read) {
        geometry = assembly.geometry();
        this.target = target.region();
        columns = target.extent(order[order.length - 1]);
        offset = target.layout().offset();
        stride = rowStride(target, order);
        bias = ending.bias();
        addend = ending.addend();
        addendStride = addend == null ? 0 : rowStride(addend.broadcast(target.shape()), order);
        bounds = ending.bounds();
        clamps = !bounds.equals(Ending.Bounds.NONE);
        direct = exact && !this.target.isWide();
        Listing listing = direct && ending.expression().isTile() ? null : new Listing(assembly, ending.expression());
        List<Region> overwritable = new ArrayList<>();
        if (addend != null && addendStride == columns && (listing == null || !listing.reads(addend.region()))) {
            overwritable.add(addend.region());
        }
        if (listing == null) {
            steps = null;
        } else {
            Layout[] layouts = listing.layouts(target, order);
            overwritable.addAll(direct ? List.of() : listing.overwritable(layouts));
            steps = listing.toPipeline(this.target, layouts);
        }
        overwritable.removeAll(Arrays.asList(read));
        assembly.use(read);
        if (bias != null) {
            overwritable.remove(bias.region());
            assembly.use(bias.region());
        }
        if (addend != null) {
            assembly.use(addend.region());
        }
        assembly.use(this.target);
        Pipelines.allowOverwriting(target, overwritable);
    }

    private static int rowStride(Placed value, int[] order) {
        Layout rows = value.layout().select(order).leading(order.length - 1).merged();
        return rows.size() == 1 ? value.extent(order[order.length - 1]) : rows.stride(0);
    }

    /** Columns of the result. */
    public int columns() {
        return columns;
    }

    /** Points {@link Scratch#tile} at room for the sums of a rectangle, with rows of whole vectors. */
    public void open(Frame frame, Scratch scratch, int row, int rows, int column, int width) {
        if (direct) {
            target.point(scratch.tile, frame, offset + row * stride + column, stride);
        } else {
            int padded = geometry.pad(width);
            scratch.tile.set(scratch.floats(Scratch.Use.TILE, rows * padded), 0, padded);
        }
    }

    /** Points a block at the row that the sums of some columns start from. */
    public void pointAtStart(Block start, Frame frame, Scratch scratch, int column, int width) {
        if (bias == null) {
            start.set(scratch.zeros(width), 0, 0);
        } else {
            bias.region().point(start, frame, bias.layout().offset() + column, 0);
        }
    }

    /** Points a block at what the command has to add to a rectangle, or returns false if there is nothing. */
    public boolean pointAtAddend(Block block, Frame frame, int row, int column) {
        if (addend != null) {
            addend.region().point(block, frame, addend.layout().offset() + row * addendStride + column, addendStride);
        }
        return addend != null;
    }

    public boolean clamps() {
        return clamps;
    }

    /** Tells a kernel what to keep its results within. */
    public void bound(Arguments a) {
        a.clamps = clamps;
        a.low = bounds.low();
        a.high = bounds.high();
    }

    /** Takes the sums in {@link Scratch#tile} through the remaining steps, into the result. */
    public void finish(Frame frame, Scratch scratch, int row, int rows, int column, int width) {
        if (steps != null) {
            steps.run(frame, scratch, row, rows, column, width, true);
        }
    }

    /** One float of the bias. */
    public float bias(Frame frame, int column) {
        return bias == null ? 0 : bias.region().floats(frame)[bias.start() + column];
    }
}
