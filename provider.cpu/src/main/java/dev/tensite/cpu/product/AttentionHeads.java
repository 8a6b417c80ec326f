package dev.tensite.cpu.product;

import dev.tensite.core.composite.Attention;
import dev.tensite.cpu.command.Assembly;
import dev.tensite.cpu.command.ParallelCommand;
import dev.tensite.cpu.command.Split;
import dev.tensite.cpu.kernel.Arguments;
import dev.tensite.cpu.kernel.Block;
import dev.tensite.cpu.kernel.Geometry;
import dev.tensite.cpu.kernel.Kernel;
import dev.tensite.cpu.kernel.KernelSpec;
import dev.tensite.cpu.kernel.Kernels;
import dev.tensite.cpu.memory.Axes;
import dev.tensite.cpu.memory.Frame;
import dev.tensite.cpu.memory.Layout;
import dev.tensite.cpu.memory.Placed;
import dev.tensite.cpu.memory.Scratch;
import dev.tensite.cpu.pipeline.Pipelines;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Attention, one head and a few queries at a time, so that scores never leave the cache. Operands are read where they
 * lie, which makes the transposes around the heads free.
 */
public final class AttentionHeads extends ParallelCommand {
    /** Scores in one block. */
    private static final int BLOCK = 4096;

    /** A mask of at most this size, as a start for the sums, costs them no accuracy. */
    private static final float SLIGHT = 16;

    private final Left queryRows;
    private final Heads queries;
    private final Heads keys;
    private final Heads values;
    private final Heads results;
    private final @Nullable Heads mask;
    private final PanelShape keyShape;
    private final PanelShape valueShape;
    private final Packer keyPacker;
    private final Packer valuePacker;
    private final Tiling scoring;
    private final Tiling mixing;
    private final Kernel softmax;
    private final Kernel normalise;
    private final int heads;
    private final Split blocks;

    /** Cuts the blocks of a head into tasks. */
    private final Split bands;

    /** Appends the command for an {@link Attention} with the given result shape. */
    public static Placed append(Assembly assembly, List<Placed> operands, double scale, int[] shape) {
        int rank = shape.length;
        List<Placed> ready = new ArrayList<>(operands);
        Placed queries =
                Pipelines.unitAlong(assembly, operands.get(0), operands.get(0).rank() - 1);
        ready.set(0, queries);
        if (operands.size() > 3) {
            ready.set(
                    3,
                    maskRows(assembly, operands.get(3), shape, operands.get(1).extent(-1)));
        }
        // Laid out like the queries, the result needs no copy when the heads are joined again.
        int[] order = queries.rank() == rank ? Axes.withLast(queries.layout().order(), rank - 1) : Axes.natural(rank);
        int[] padded = shape.clone();
        padded[rank - 1] = assembly.geometry().pad(shape[rank - 1]);
        Placed room = assembly.allocate(queries.type(), padded, order);
        Placed target = room.with(room.layout().slice(rank - 1, 0, shape[rank - 1]));
        ready.forEach(operand -> assembly.use(operand.region()));
        assembly.add("attention", new AttentionHeads(assembly, ready, (float) scale, target), target.region());
        return Pipelines.rounded(assembly, target);
    }

    /** The mask in the shape of the scores, with a row's elements side by side. */
    private static Placed maskRows(Assembly assembly, Placed mask, int[] resultShape, int keyCount) {
        int[] own = mask.rank() == 0 ? new int[1] : mask.shape();
        own[own.length - 1] = keyCount;
        int[] scores = resultShape.clone();
        scores[scores.length - 1] = keyCount;
        return Pipelines.unitAlong(assembly, mask.broadcast(own), own.length - 1)
                .broadcast(scores);
    }

    private AttentionHeads(Assembly assembly, List<Placed> operands, float scale, Placed target) {
        Layout headLayout = target.layout().leading(target.rank() - 2);
        int[] headShape = headLayout.shape();
        Placed rows = operands.getFirst();
        Layout starts = rows.layout()
                .leading(rows.rank() - 1)
                .broadcast(target.layout().leading(target.rank() - 1).shape());
        queries = Heads.of(rows, headShape);
        keys = Heads.of(operands.get(1), headShape);
        values = Heads.of(operands.get(2), headShape);
        results = Heads.of(target, headShape);
        mask = operands.size() > 3 ? Heads.of(operands.get(3), headShape) : null;
        int keyCount = operands.get(1).extent(-1);
        int queryCount = target.extent(-2);
        Kernels kernels = assembly.kernels();
        keyShape = new PanelShape(assembly.geometry(), operands.get(1).extent(-2), keyCount);
        valueShape = new PanelShape(assembly.geometry(), keyCount, target.extent(-1));
        keyPacker = new Packer(keyShape, operands.get(1).layout(), scale, kernels);
        valuePacker = new Packer(valueShape, operands.get(2).layout(), 1, kernels);
        queryRows = new StridedRows(kernels, rows.region(), starts, queryCount, keyShape);
        int blockRows = Math.clamp(BLOCK / keyCount / Geometry.TILE_ROWS, 4, 16) * Geometry.TILE_ROWS;
        blocks = Split.atMost(queryCount, blockRows, Geometry.TILE_ROWS);
        scoring = new Tiling(kernels, keyShape, blocks, queryRows, false);
        mixing = new Tiling(kernels, valueShape, blocks, 0);
        softmax = kernels.get(new KernelSpec.RowSoftmax());
        normalise = kernels.get(new KernelSpec.RowScale());
        heads = headLayout.size();
        // Every band packs the keys and values anew, so a head is cut only if threads would otherwise be idle.
        int pieces = Math.min(Math.ceilDiv(2 * assembly.threads() - 1, heads), queryCount / 48);
        bands = Split.into(blocks.count(), pieces, 1);
    }

    @Override
    protected int tasks() {
        return heads * bands.count();
    }

    @Override
    protected void runTask(Frame frame, int task, Scratch scratch) {
        int head = task / bands.count();
        int band = task % bands.count();
        keys.fetch(frame, scratch, head);
        values.fetch(frame, scratch, head);
        queries.fetch(frame, scratch, head);
        float[] packed = scratch.floats(Scratch.Use.RIGHT, Math.addExact(keyShape.size(), valueShape.size()));
        keyPacker.pack(scratch.loading, keys.region().floats(frame), keys.start(head, 0), packed, 0);
        valuePacker.pack(
                scratch.loading, values.region().floats(frame), values.start(head, 0), packed, keyShape.size());
        Arguments a = scratch.arguments;
        int width = valueShape.geometry().pad(valueShape.columns());
        for (int block = bands.start(band); block < bands.end(band); block++) {
            int row = blocks.start(block);
            int rows = blocks.size(block);
            a.y.set(packed, 0, 0);
            float[] factors = weigh(frame, scratch, head, row, rows);
            a.y.set(packed, keyShape.size(), 0);
            results.point(a.out, frame, head, row);
            Tiling.begin(a, scratch, width);
            mixing.multiplyAll(a, scratch, rows, 0, width);
            // There are fewer results to normalise than weights.
            a.z.set(factors, 0, 0);
            a.rows = rows;
            a.columns = width;
            normalise.run(a);
        }
    }

    /** Points {@code x} of the arguments at the softmax of the scores of some queries, and returns the rows' factors. */
    private float[] weigh(Frame frame, Scratch scratch, int head, int row, int rows) {
        Arguments a = scratch.arguments;
        int count = keyShape.columns();
        int padded = keyShape.geometry().pad(count);
        int stride = Geometry.spread(padded);
        float[] scores = scratch.floats(Scratch.Use.BETWEEN, Math.multiplyExact(rows, stride));
        a.out.set(scores, 0, stride);
        Tiling.begin(a, scratch, count);
        if (mask != null) {
            mask.point(a.z, frame, head, row);
            if (a.z.stride == 0 && admitsAny(a.z, count)) {
                a.start.follow(a.z, false);
            } else {
                a.adds = true;
            }
        }
        for (int chunk = 0; chunk < keyShape.chunks().count(); chunk++) {
            scoring.load(frame, scratch, queryRows, head, row, rows, chunk);
            a.y.offset = keyShape.start(chunk, 0);
            a.gap = keyShape.gap();
            scoring.multiply(a, rows, chunk, count);
            Tiling.resume(a, scratch, count);
        }
        for (int i = 0; i < rows && count < padded; i++) {
            Arrays.fill(scores, i * stride + count, i * stride + padded, Float.NEGATIVE_INFINITY);
        }
        a.x.set(scores, 0, stride);
        a.z.set(scratch.floats(Scratch.Use.TILE, rows), 0, 0);
        a.rows = rows;
        a.columns = padded;
        softmax.run(a);
        return a.z.floats;
    }

    /** Whether a row of the mask lets some key through. If so, it does not matter how the other keys' scores round. */
    private static boolean admitsAny(Block row, int count) {
        for (int i = 0; i < count; i++) {
            if (Math.abs(row.floats[row.offset + i]) <= SLIGHT) {
                return true;
            }
        }
        return false;
    }
}
