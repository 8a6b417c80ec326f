package dev.tensite.cpu.attention;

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
import dev.tensite.cpu.memory.Scratch;
import dev.tensite.cpu.pipeline.Pipelines;
import dev.tensite.cpu.product.Left;
import dev.tensite.cpu.product.Packer;
import dev.tensite.cpu.product.PanelShape;
import dev.tensite.cpu.product.StridedRows;
import dev.tensite.cpu.product.Tiling;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Attention, one head and a few queries at a time, so that scores never leave the cache. Operands are read where they
 * lie, which makes the transposes around the heads free.
 */
public final class AttentionHeads extends ParallelCommand {
    /** Scores in one block. */
    private static final int BLOCK = 4096;

    /** Exp of a score that lies this far below another is zero in a float. */
    private static final float VANISHING = 128;

    /** Smaller scores are lost in the rounding when a mask that replaces them is added instead. */
    private static final float ABSORBED = 0x1p70f;

    private final Attention attention;
    private final Left queryRows;
    private final Heads queries;
    private final Heads keys;
    private final Heads values;
    private final Heads results;
    private final @Nullable Mask mask;
    private final PanelShape keyShape;
    private final PanelShape valueShape;
    private final Packer keyPacker;
    private final Packer valuePacker;
    private final Tiling scoring;
    private final Tiling mixing;
    private final Kernel softmax;
    private final Kernel normalise;
    private final @Nullable Kernel peak;
    private final int heads;
    private final Split blocks;

    /** Cuts the blocks of a head into tasks. */
    private final Split bands;

    /** Appends the command for an {@link Attention} with the given result shape. */
    public static Placed append(Assembly assembly, Attention attention, List<Placed> operands, int[] shape) {
        int rank = shape.length;
        Placed queries =
                Pipelines.unitAlong(assembly, operands.get(0), operands.get(0).rank() - 1);
        List<Placed> ready = List.of(queries, operands.get(1), operands.get(2));
        int[] scores = shape.clone();
        scores[rank - 1] = operands.get(1).extent(-1);
        Mask mask = operands.size() > 3 ? Mask.of(assembly, operands.get(3), scores) : null;
        if (mask != null) {
            assembly.use(mask.elements().region(), mask.tails().region());
        }
        // Laid out like the queries, the result needs no copy when the heads are joined again.
        int[] order = queries.rank() == rank ? Axes.withLast(queries.layout().order(), rank - 1) : Axes.natural(rank);
        int[] padded = shape.clone();
        padded[rank - 1] = assembly.geometry().pad(shape[rank - 1]);
        Placed room = assembly.allocate(queries.type(), padded, order);
        Placed target = room.with(room.layout().slice(rank - 1, 0, shape[rank - 1]));
        ready.forEach(operand -> assembly.use(operand.region()));
        assembly.add("attention", new AttentionHeads(assembly, attention, ready, mask, target), target.region());
        return Pipelines.rounded(assembly, target);
    }

    private AttentionHeads(
            Assembly assembly, Attention attention, List<Placed> operands, @Nullable Mask mask, Placed target) {
        this.attention = attention;
        this.mask = mask;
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
        int keyCount = operands.get(1).extent(-1);
        int queryCount = target.extent(-2);
        Kernels kernels = assembly.kernels();
        keyShape = new PanelShape(assembly.geometry(), operands.get(1).extent(-2), keyCount);
        valueShape = new PanelShape(assembly.geometry(), keyCount, target.extent(-1));
        keyPacker = new Packer(keyShape, operands.get(1).layout(), (float) attention.scale(), kernels);
        valuePacker = new Packer(valueShape, operands.get(2).layout(), 1, kernels);
        queryRows = new StridedRows(kernels, rows.region(), starts, queryCount, keyShape);
        int blockRows = Math.clamp(BLOCK / keyCount / Geometry.TILE_ROWS, 4, 16) * Geometry.TILE_ROWS;
        blocks = Split.atMost(queryCount, blockRows, Geometry.TILE_ROWS);
        scoring = new Tiling(kernels, keyShape, blocks, queryRows, false);
        mixing = new Tiling(kernels, valueShape, blocks, 0);
        softmax = kernels.get(new KernelSpec.RowSoftmax());
        normalise = kernels.get(new KernelSpec.RowScale());
        peak = mask == null ? null : kernels.get(new KernelSpec.Peak());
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
        boolean wantsBound = attention.replaces();
        for (int block = bands.start(band); block < bands.end(band) && !wantsBound; block++) {
            wantsBound = visibleKeys(frame, head, block) < keyShape.columns();
        }
        float largest = wantsBound ? largestScore(frame, a, head, packed) : Float.POSITIVE_INFINITY;
        boolean overwrites = attention.replaces() && !(largest < ABSORBED);
        for (int block = bands.start(band); block < bands.end(band); block++) {
            int row = blocks.start(block);
            int rows = blocks.size(block);
            // Two scores differ by twice the largest at most, and as much again covers their rounding.
            boolean skips =
                    mask != null && !overwrites && 4 * largest + VANISHING < mask.margin(frame, head, row, rows);
            int count = skips ? visibleKeys(frame, head, block) : keyShape.columns();
            a.y.set(packed, 0, 0);
            score(frame, scratch, head, row, rows, count);
            if (mask != null && overwrites) {
                mask.overwrite(a.out, frame, head, row, rows);
            }
            float[] factors = weigh(scratch, rows, count);
            a.y.set(packed, keyShape.size(), 0);
            results.point(a.out, frame, head, row);
            Tiling.begin(a, scratch, width);
            mixing.multiplyFirst(count, a, scratch, rows, 0, width);
            // There are fewer results to normalise than weights.
            a.z.set(factors, 0, 0);
            a.rows = rows;
            a.columns = width;
            normalise.run(a);
        }
    }

    /** The keys up to the end of the last panel of which some query of a block sees any. */
    private int visibleKeys(Frame frame, int head, int block) {
        int hidden = mask == null ? 0 : mask.hidden(frame, head, blocks.start(block), blocks.size(block));
        int panels = Math.ceilDiv(keyShape.columns() - hidden, keyShape.panelWidth());
        return Math.min(panels * keyShape.panelWidth(), keyShape.columns());
    }

    /** No score of a head is larger in size. Not finite if some query, key or value is not. */
    private float largestScore(Frame frame, Arguments a, int head, float[] packed) {
        queries.point(a.x, frame, head, 0);
        float query = peak(a, blocks.total(), keyShape.geometry().pad(keyShape.depth()));
        a.x.set(packed, 0, 0);
        float key = peak(a, 1, keyShape.size());
        a.x.set(packed, keyShape.size(), 0);
        return Float.isFinite(peak(a, 1, valueShape.size())) ? query * key * keyShape.depth() : Float.NaN;
    }

    private float peak(Arguments a, int rows, int columns) {
        a.rows = rows;
        a.columns = columns;
        Objects.requireNonNull(peak).run(a);
        return a.scalar;
    }

    /** Points {@code out} of the arguments at the masked scores of some queries for the first keys. */
    private void score(Frame frame, Scratch scratch, int head, int row, int rows, int count) {
        Arguments a = scratch.arguments;
        int stride = Geometry.spread(keyShape.geometry().pad(keyShape.columns()));
        a.out.set(scratch.floats(Scratch.Use.BETWEEN, Math.multiplyExact(rows, stride)), 0, stride);
        Tiling.begin(a, scratch, count);
        if (mask != null) {
            mask.addTo(a, frame, head, row);
        }
        for (int chunk = 0; chunk < keyShape.chunks().count(); chunk++) {
            scoring.load(frame, scratch, queryRows, head, row, rows, chunk);
            a.y.offset = keyShape.start(chunk, 0);
            a.gap = keyShape.gap();
            scoring.multiply(a, rows, chunk, count);
            Tiling.resume(a, scratch, count);
        }
    }

    /** Turns the scores into weights, points {@code x} of the arguments at them, and returns the rows' factors. */
    private float[] weigh(Scratch scratch, int rows, int count) {
        Arguments a = scratch.arguments;
        float[] scores = a.out.floats;
        int stride = a.out.stride;
        int padded = keyShape.geometry().pad(count);
        for (int i = 0; i < rows && count < padded; i++) {
            Arrays.fill(scores, i * stride + count, i * stride + padded, Float.NEGATIVE_INFINITY);
        }
        float[] factors = scratch.floats(Scratch.Use.TILE, rows);
        a.x.set(scores, 0, stride);
        a.z.set(factors, 0, 0);
        a.rows = rows;
        a.columns = padded;
        softmax.run(a);
        for (int i = 0; i < rows && attention.guarded(); i++) {
            if (Float.isNaN(factors[i])) {
                Arrays.fill(scores, i * stride, i * stride + padded, 0);
                factors[i] = 1;
            }
        }
        return factors;
    }
}
