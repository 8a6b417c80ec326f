package dev.tensite.cpu.product;

import dev.tensite.core.composite.Attention;
import dev.tensite.cpu.command.Assembly;
import dev.tensite.cpu.command.ParallelCommand;
import dev.tensite.cpu.command.Split;
import dev.tensite.cpu.kernel.Arguments;
import dev.tensite.cpu.kernel.Geometry;
import dev.tensite.cpu.kernel.Kernel;
import dev.tensite.cpu.kernel.KernelSpec;
import dev.tensite.cpu.kernel.Kernels;
import dev.tensite.cpu.memory.Axes;
import dev.tensite.cpu.memory.Frame;
import dev.tensite.cpu.memory.Layout;
import dev.tensite.cpu.memory.Placed;
import dev.tensite.cpu.memory.Region;
import dev.tensite.cpu.memory.Scratch;
import dev.tensite.cpu.pipeline.Epilogue;
import dev.tensite.cpu.pipeline.Expression;
import dev.tensite.cpu.pipeline.Pipeline;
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

    private final Left queries;
    private final Operand keys;
    private final Operand values;
    private final @Nullable Operand mask;
    private final PanelShape keyShape;
    private final PanelShape valueShape;
    private final Packer keyPacker;
    private final Packer valuePacker;
    private final Tiling scoring;
    private final Tiling mixing;
    private final Kernel softmax;
    private final Pipeline store;
    private final int heads;
    private final Split blocks;

    /** Cuts the blocks of a head into tasks. */
    private final Split bands;

    /** A batch of matrices. */
    private record Operand(Region region, Layout heads, int rowStride) {
        static Operand of(Placed value, int[] headShape) {
            Layout layout = value.layout();
            Layout heads =
                    layout.leading(layout.rank() - 2).broadcast(headShape).merged();
            return new Operand(value.region(), heads, layout.stride(-2));
        }

        int start(int head, int row) {
            return region.base() + heads.offsetOf(head) + row * rowStride;
        }
    }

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
        Placed target = assembly.allocate(queries.type(), shape, order);
        ready.forEach(operand -> assembly.use(operand.region()));
        assembly.add("attention", new AttentionHeads(assembly, ready, (float) scale, target));
        return target;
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
        keys = Operand.of(operands.get(1), headShape);
        values = Operand.of(operands.get(2), headShape);
        mask = operands.size() > 3 ? Operand.of(operands.get(3), headShape) : null;
        int keyCount = operands.get(1).extent(-1);
        int queryCount = target.extent(-2);
        Kernels kernels = assembly.kernels();
        keyShape = new PanelShape(assembly.geometry(), operands.get(1).extent(-2), keyCount);
        valueShape = new PanelShape(assembly.geometry(), keyCount, target.extent(-1));
        keyPacker = new Packer(keyShape, operands.get(1).layout(), scale, kernels);
        valuePacker = new Packer(valueShape, operands.get(2).layout(), 1, kernels);
        queries = new StridedRows(kernels, rows.region(), starts, queryCount, keyShape);
        int blockRows = Math.clamp(BLOCK / keyCount / Geometry.TILE_ROWS, 4, 16) * Geometry.TILE_ROWS;
        blocks = Split.atMost(queryCount, blockRows, Geometry.TILE_ROWS);
        scoring = new Tiling(kernels, keyShape, blocks, queries);
        mixing = new Tiling(kernels, valueShape, blocks, 0);
        softmax = kernels.get(new KernelSpec.RowSoftmax());
        Expression rounded = Epilogue.NONE.onFloats(target.type()).expression();
        store = Pipelines.epilogue(assembly, rounded, target, Axes.natural(target.rank()));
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
        float[] packed = scratch.floats(Scratch.Use.RIGHT, Math.addExact(keyShape.size(), valueShape.size()));
        keyPacker.pack(scratch.loading, keys.region.floats(frame), keys.start(head, 0), packed, 0);
        valuePacker.pack(scratch.loading, values.region.floats(frame), values.start(head, 0), packed, keyShape.size());
        for (int block = bands.start(band); block < bands.end(band); block++) {
            int row = blocks.start(block);
            int rows = blocks.size(block);
            scratch.arguments.y.set(packed, 0, 0);
            weigh(frame, scratch, head, row, rows);
            scratch.arguments.y.set(packed, keyShape.size(), 0);
            mix(scratch, rows);
            store.run(frame, scratch, head * blocks.total() + row, rows, 0, valueShape.columns(), true);
        }
    }

    /** Points {@code x} of the arguments at the softmax of the scores of some queries. */
    private void weigh(Frame frame, Scratch scratch, int head, int row, int rows) {
        Arguments a = scratch.arguments;
        int count = keyShape.columns();
        int padded = keyShape.geometry().pad(count);
        int stride = Geometry.spread(padded);
        float[] scores = scratch.floats(Scratch.Use.BETWEEN, Math.multiplyExact(rows, stride));
        a.out.set(scores, 0, stride);
        Tiling.begin(a, scratch, count);
        if (mask != null) {
            a.z.set(mask.region.floats(frame), mask.start(head, row), mask.rowStride);
            a.adds = true;
        }
        for (int chunk = 0; chunk < keyShape.chunks().count(); chunk++) {
            scoring.load(frame, scratch, queries, head, row, rows, chunk);
            a.y.offset = keyShape.start(chunk, 0);
            a.gap = keyShape.gap();
            scoring.multiply(a, rows, chunk, count);
            Tiling.resume(a, scratch, count);
        }
        for (int i = 0; i < rows && count < padded; i++) {
            Arrays.fill(scores, i * stride + count, i * stride + padded, Float.NEGATIVE_INFINITY);
        }
        a.x.set(scores, 0, stride);
        a.rows = rows;
        a.columns = padded;
        softmax.run(a);
    }

    private void mix(Scratch scratch, int rows) {
        Arguments a = scratch.arguments;
        int stride = valueShape.geometry().pad(valueShape.columns());
        scratch.tile.set(scratch.floats(Scratch.Use.TILE, rows * stride), 0, stride);
        a.out.follow(scratch.tile, false);
        Tiling.begin(a, scratch, stride);
        mixing.multiplyAll(a, scratch, rows, 0, valueShape.columns());
    }
}
