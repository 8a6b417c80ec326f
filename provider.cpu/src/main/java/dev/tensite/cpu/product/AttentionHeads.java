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
import dev.tensite.cpu.kernel.MapOp;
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
    private final float scale;
    private final PanelShape keyShape;
    private final PanelShape valueShape;
    private final Left scored;
    private final Tiling scoring;
    private final Tiling mixing;
    private final Kernel adjust;
    private final Kernel softmax;
    private final Pipeline store;
    private final int heads;
    private final Split bands;
    private final int blockRows;

    /** A batch of matrices. */
    private record Operand(Region region, Layout heads, int rowStride, int columnStride) {
        static Operand of(Placed value, int[] headShape) {
            Layout layout = value.layout();
            Layout heads =
                    layout.leading(layout.rank() - 2).broadcast(headShape).merged();
            return new Operand(value.region(), heads, layout.stride(-2), layout.stride(-1));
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
        queries = new StridedRows(assembly.kernels(), rows.region(), starts, target.extent(-2));
        keys = Operand.of(operands.get(1), headShape);
        values = Operand.of(operands.get(2), headShape);
        mask = operands.size() > 3 ? Operand.of(operands.get(3), headShape) : null;
        this.scale = scale;
        int keyCount = operands.get(1).extent(-1);
        keyShape = new PanelShape(assembly.geometry(), operands.get(1).extent(-2), keyCount);
        valueShape = new PanelShape(assembly.geometry(), keyCount, target.extent(-1));
        Kernels kernels = assembly.kernels();
        scored = this::copyScores;
        scoring = new Tiling(kernels, keyShape);
        mixing = new Tiling(kernels, valueShape);
        adjust = kernels.map(mask == null ? MapOp.MUL : MapOp.MULTIPLY_ADD);
        softmax = kernels.get(new KernelSpec.RowSoftmax());
        Expression rounded = Epilogue.NONE.onFloats(target.type()).expression();
        store = Pipelines.epilogue(assembly, rounded, target, Axes.natural(target.rank()));
        heads = headLayout.size();
        // Every band packs the keys and values anew, so a head is cut only if threads would otherwise be idle.
        int pieces = Math.min(Math.ceilDiv(2 * assembly.threads() - 1, heads), target.extent(-2) / 48);
        bands = Split.into(target.extent(-2), pieces, Geometry.TILE_ROWS);
        blockRows = Math.clamp(BLOCK / keyCount / Geometry.TILE_ROWS, 4, 16) * Geometry.TILE_ROWS;
    }

    @Override
    protected int tasks() {
        return heads * bands.count();
    }

    @Override
    protected void runTask(Frame frame, int task, Scratch scratch) {
        int head = task / bands.count();
        int band = task % bands.count();
        int scales = Math.addExact(keyShape.size(), valueShape.size());
        float[] packed = scratch.floats(Scratch.Use.RIGHT, Math.addExact(scales, keyShape.columns()));
        keyShape.pack(keys.region.floats(frame), keys.start(head, 0), keys.rowStride, keys.columnStride, packed, 0);
        valueShape.pack(
                values.region.floats(frame),
                values.start(head, 0),
                values.rowStride,
                values.columnStride,
                packed,
                keyShape.size());
        Arrays.fill(packed, scales, scales + keyShape.columns(), scale);
        for (int row = bands.start(band); row < bands.end(band); row += blockRows) {
            int rows = Math.min(blockRows, bands.end(band) - row);
            weigh(frame, scratch, packed, head, row, rows);
            mix(frame, scratch, packed, rows);
            store.run(frame, scratch, head * bands.total() + row, rows, 0, valueShape.columns(), true);
        }
    }

    /** Leaves the softmax of the scores of some queries in the scratch. */
    private void weigh(Frame frame, Scratch scratch, float[] packed, int head, int row, int rows) {
        Arguments a = scratch.arguments;
        int count = keyShape.columns();
        int stride = keyShape.geometry().pad(count);
        float[] scores = scratch.floats(Scratch.Use.BETWEEN, Math.multiplyExact(rows + 1, stride));
        scoring.load(
                frame, scratch, queries, head, row, rows, 0, scoring.chunks().count());
        a.y.set(packed, 0, 0);
        Tiling.start(frame, scores, 0, rows, stride, null, 0);
        a.out.set(scores, 0, stride);
        scoring.multiply(a, rows, 0, scoring.chunks().count(), 0, count);

        a.out.set(scores, 0, stride);
        a.x.set(scores, 0, stride);
        a.y.set(packed, keyShape.size() + valueShape.size(), 0);
        if (mask != null) {
            a.z.set(mask.region.floats(frame), mask.start(head, row), mask.rowStride);
        }
        a.rows = rows;
        a.columns = stride;
        adjust.run(a);
        for (int i = 0; i < rows; i++) {
            Arrays.fill(scores, i * stride + count, (i + 1) * stride, Float.NEGATIVE_INFINITY);
        }
        softmax.run(a);
    }

    private void copyScores(Frame frame, Scratch scratch, int head, int row, int rows, int firstTerm, int terms) {
        float[] scores = scratch.floats(Scratch.Use.BETWEEN, 0);
        int stride = keyShape.geometry().pad(keyShape.columns());
        Block out = scratch.loading.out;
        for (int i = 0; i < rows; i++) {
            System.arraycopy(scores, i * stride + firstTerm, out.floats, out.offset + i * out.stride, terms);
        }
    }

    private void mix(Frame frame, Scratch scratch, float[] packed, int rows) {
        Arguments a = scratch.arguments;
        int stride = valueShape.geometry().pad(valueShape.columns());
        float[] tile = scratch.floats(Scratch.Use.TILE, (rows + 1) * stride);
        mixing.load(frame, scratch, scored, 0, 0, rows, 0, mixing.chunks().count());
        a.y.set(packed, keyShape.size(), 0);
        Tiling.start(frame, tile, 0, rows, stride, null, 0);
        a.out.set(tile, 0, stride);
        mixing.multiply(a, rows, 0, mixing.chunks().count(), 0, valueShape.columns());
        scratch.tile.set(tile, 0, stride);
    }
}
