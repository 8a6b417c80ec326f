package dev.tensite.cuda.kernel.product;

import static dev.tensite.cuda.kernel.product.Tile.QUAD;

import dev.tensite.ElementType;
import dev.tensite.core.composite.Attention;
import dev.tensite.core.graph.Shapes;
import dev.tensite.cuda.kernel.call.Arguments;
import dev.tensite.cuda.kernel.call.Axes;
import dev.tensite.cuda.kernel.call.Call;
import dev.tensite.cuda.kernel.call.Operand;
import dev.tensite.cuda.kernel.call.Placed;
import dev.tensite.cuda.kernel.call.Routine;
import dev.tensite.cuda.kernel.call.Space;
import dev.tensite.cuda.kernel.scalar.Elements;
import dev.tensite.cuda.kernel.scalar.Exponentials;
import dev.tensite.cuda.plan.Grid;
import dev.tensite.cuda.ptx.Code;
import dev.tensite.cuda.ptx.Memory;
import dev.tensite.cuda.ptx.Type;
import dev.tensite.cuda.ptx.Val;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Attention without a tensor of scores. A block takes 32 queries of one head through all keys, a tile at a time, and
 * rescales its sums whenever a larger score turns up. Each half of a warp has four queries: its 16 lanes share the keys
 * while scoring, and the columns while mixing values.
 */
public final class AttentionKernel {
    /** The longest key or value whose tiles fit the 48 KiB of shared memory that every device gives a block. */
    private static final int MAX_WIDTH = 128;

    private static final int BLOCK = 128;
    private static final int LANES = 16;
    private static final int OWN_QUERIES = 4;
    private static final int QUERIES = BLOCK / LANES * OWN_QUERIES;
    private static final int LEAST_BATCH_RANK = 2;

    private final Code code;
    private final Variant variant;
    private final int rank;
    private final int keysPerTile;
    /** Distances between rows in shared memory. The odd number of quads spreads the lanes over all banks. */
    private final int pitch;

    private final int weightPitch;
    private final Memory queryTile;
    /** Holds the keys and then the values. */
    private final Memory keyTile;

    private final Memory weightTile;
    private final List<Val> batch;
    private final Val firstQuery;
    private final Val lane;
    private final Val firstOwn;
    private final List<Row> rows = new ArrayList<>();

    /** One query so far: its largest score, this lane's part of the sum of weights, and this lane's columns. */
    private record Row(Val query, Val exists, Val largest, Val weight, List<Val> mixed) {}

    /** The width is that of keys and values rounded up, and the rank that of the batch. */
    private record Variant(ElementType type, int width, int rank, boolean masked, boolean replaces, boolean guarded)
            implements Routine {
        @Override
        public String name() {
            return "attention";
        }

        @Override
        public int threads() {
            return BLOCK;
        }

        @Override
        public void write(Code code) {
            new AttentionKernel(code, this).write();
        }
    }

    public static boolean accepts(List<Placed> operands) {
        return operands.getFirst().type() != ElementType.FLOAT64
                && operands.stream().allMatch(operand -> operand.size() > 0)
                && Math.max(operands.get(0).extent(-1), operands.get(2).extent(-1)) <= MAX_WIDTH;
    }

    /** The operands are those of {@link Attention}. */
    public static Call call(Attention attention, List<Placed> operands, Placed target) {
        int queries = target.extent(-2);
        int depth = operands.getFirst().extent(-1);
        int keys = operands.get(1).extent(-1);
        int columns = target.extent(-1);
        int[][] matrices = {{queries, depth}, {depth, keys}, {keys, columns}, {queries, keys}};
        int leading = target.rank() - 2;
        List<Placed> tensors = new ArrayList<>(List.of(target));
        for (int i = 0; i < operands.size(); i++) {
            tensors.add(operands.get(i).broadcastTo(Shapes.splice(target.shape(), leading, leading + 2, matrices[i])));
        }
        List<Placed> merged = Axes.merge(tensors, 0, leading, LEAST_BATCH_RANK);
        int rank = merged.getFirst().rank() - 2;
        int[] blocks = Shapes.splice(merged.getFirst().shape(), rank, rank + 2, Math.ceilDiv(queries, QUERIES));
        Arguments arguments = new Arguments()
                .space("blocks", blocks)
                .integer("query_count", queries)
                .integer("key_count", keys)
                .integer("depth", depth)
                .integer("columns", columns)
                .real("scale", Type.F32, attention.scale())
                .operand("out", merged.get(0))
                .operand("queries", merged.get(1))
                .operand("keys", merged.get(2).withLast(rank))
                .operand("values", merged.get(3));
        boolean masked = operands.size() > 3;
        if (masked) {
            arguments.operand("mask", merged.get(4));
        }
        int width = Math.max(Code.WARP, Integer.highestOneBit(2 * Math.max(depth, columns) - 1));
        Grid grid = Grid.of(Shapes.product(blocks, 0, blocks.length));
        Variant variant = new Variant(target.type(), width, rank, masked, attention.replaces(), attention.guarded());
        return new Call(variant, grid, arguments);
    }

    private AttentionKernel(Code code, Variant variant) {
        this.code = code;
        this.variant = variant;
        rank = variant.rank();
        keysPerTile = variant.width() == MAX_WIDTH ? 32 : 64;
        pitch = variant.width() + QUAD;
        weightPitch = keysPerTile + QUAD;
        queryTile = Memory.shared(code, Type.F32, (QUERIES + keysPerTile) * pitch + QUERIES * weightPitch);
        keyTile = queryTile.at(QUERIES * pitch);
        weightTile = keyTile.at(keysPerTile * pitch);
        List<Val> block = new Space(code, "blocks", rank + 1).coordinates(code.block());
        batch = block.subList(0, rank);
        firstQuery = block.getLast().mul(QUERIES);
        lane = code.thread().modulo(LANES);
        firstOwn = code.thread().over(LANES).mul(OWN_QUERIES);
        for (int i = 0; i < OWN_QUERIES; i++) {
            Val query = firstQuery.add(firstOwn).add(i);
            Val largest = code.variable(code.number(Type.F32, Double.NEGATIVE_INFINITY));
            Val exists = query.below(code.integer("query_count"));
            rows.add(new Row(query, exists, largest, zeros(1).getFirst(), zeros(variant.width() / LANES)));
        }
    }

    private void write() {
        Val keys = code.integer("key_count");
        Val depth = code.integer("depth");
        stash(fetch("queries", firstQuery, QUERIES, code.integer("query_count"), depth), queryTile);
        code.loop(code.number(0), keys, code.number(keysPerTile), firstKey -> {
            List<Val> fetchedKeys = fetch("keys", firstKey, keysPerTile, keys, depth);
            List<Val> values = fetch("values", firstKey, keysPerTile, keys, code.integer("columns"));
            stash(fetchedKeys, keyTile);
            code.barrier();
            List<List<Val>> products = score();
            code.overlapped(OWN_QUERIES, i -> {
                List<Val> scores = masked(rows.get(i), products.get(i), firstKey);
                return () -> weigh(
                        rows.get(i),
                        scores,
                        weightTile.at(firstOwn.mulAdd(weightPitch, lane)).at(i * weightPitch));
            });
            code.barrier();
            stash(values, keyTile);
            code.barrier();
            mix();
            code.barrier();
        });
        rows.forEach(this::finish);
    }

    /** Loads this thread's share of some rows of a matrix, with zeros beyond its edges. */
    private List<Val> fetch(String name, Val firstRow, int count, Val allRows, Val allColumns) {
        Val column = code.thread().modulo(variant.width());
        Val hasColumn = column.below(allColumns);
        Val ownRow = firstRow.add(code.thread().over(variant.width()));
        Operand matrix = operand(name).along(rank + 1, column);
        List<Val> held = new ArrayList<>();
        for (int below = 0; below < count; below += BLOCK / variant.width()) {
            Val row = ownRow.add(below);
            held.add(matrix.along(rank, row).memory().loadIf(hasColumn.and(row.below(allRows))));
        }
        return held;
    }

    private void stash(List<Val> held, Memory tile) {
        Memory first = tile.at(
                code.thread().over(variant.width()).mulAdd(pitch, code.thread().modulo(variant.width())));
        for (int i = 0; i < held.size(); i++) {
            first.at(i * (BLOCK / variant.width()) * pitch).store(Elements.widen(variant.type(), held.get(i)));
        }
    }

    /** For each of the thread's queries, its products with the keys {@code lane}, {@code lane + 16} and so on. */
    private List<List<Val>> score() {
        int ownKeys = keysPerTile / LANES;
        List<List<Val>> products =
                Stream.generate(() -> zeros(ownKeys)).limit(OWN_QUERIES).toList();
        code.loop(code.number(0), code.integer("depth"), code.number(QUAD), depth -> {
            List<List<Val>> queries = quads(queryTile.at(firstOwn.mulAdd(pitch, depth)), OWN_QUERIES, pitch);
            List<List<Val>> keys = quads(keyTile.at(lane.mulAdd(pitch, depth)), ownKeys, LANES * pitch);
            for (int d = 0; d < QUAD; d++) {
                for (int query = 0; query < OWN_QUERIES; query++) {
                    for (int key = 0; key < ownKeys; key++) {
                        products.get(query)
                                .get(key)
                                .accumulate(
                                        queries.get(query).get(d), keys.get(key).get(d));
                    }
                }
            }
        });
        return products;
    }

    private List<Val> masked(Row row, List<Val> products, Val firstKey) {
        List<Val> scores = new ArrayList<>();
        for (Val product : products) {
            Val key = firstKey.add(lane).add(scores.size() * LANES);
            Val exists = key.below(code.integer("key_count"));
            Val score = product.mul(code.parameter("scale", Type.F32));
            if (variant.masked()) {
                Val mask =
                        operand("mask").along(rank, List.of(row.query(), key)).widenedIf(exists.and(row.exists()));
                Val sum = score.add(mask);
                score = variant.replaces()
                        ? mask.le(mask.like(Attention.REPLACING)).select(mask, sum)
                        : sum;
            }
            scores.add(exists.select(score, score.like(Double.NEGATIVE_INFINITY)));
        }
        return scores;
    }

    /** A NaN score is no part of the maximum, but spoils the sums through its own weight. */
    private void weigh(Row row, List<Val> scores, Memory weights) {
        Val largest = acrossLanes(scores.stream().reduce(row.largest(), Val::max), Val::max);
        // While every key so far is masked out, subtracting the maximum would give NaN.
        Val shift = largest.eq(Double.NEGATIVE_INFINITY).select(largest.like(0), largest);
        Val fading = Exponentials.exp(row.largest().sub(shift));
        row.largest().set(largest);
        Val kept = guarded(fading);
        row.mixed().forEach(sum -> sum.set(sum.mul(kept)));
        row.weight().set(row.weight().mul(fading));
        for (int i = 0; i < scores.size(); i++) {
            Val weight = Exponentials.exp(scores.get(i).sub(shift));
            row.weight().set(row.weight().add(weight));
            weights.at(i * LANES).store(guarded(weight));
        }
    }

    /** Under a guard only the sum of weights keeps a NaN, so the mixed values still show whether they were finite. */
    private Val guarded(Val weight) {
        return variant.guarded() ? weight.isNaN().select(weight.like(0), weight) : weight;
    }

    private void mix() {
        int run = columnRun();
        code.loop(code.number(0), code.number(keysPerTile), code.number(QUAD), key -> {
            List<List<Val>> weights = quads(weightTile.at(firstOwn.mulAdd(weightPitch, key)), OWN_QUERIES, weightPitch);
            Memory first = keyTile.at(key.mulAdd(pitch, lane.mul(run)));
            for (int k = 0; k < QUAD; k++) {
                List<Val> values = new ArrayList<>();
                for (int column = 0; column < variant.width(); column += LANES * run) {
                    values.addAll(first.at(k * pitch + column).load(run));
                }
                for (int query = 0; query < OWN_QUERIES; query++) {
                    for (int i = 0; i < values.size(); i++) {
                        rows.get(query)
                                .mixed()
                                .get(i)
                                .accumulate(weights.get(query).get(k), values.get(i));
                    }
                }
            }
        });
    }

    private void finish(Row row) {
        Val total = acrossLanes(row.weight(), Val::add);
        int run = columnRun();
        Operand target = operand("out").along(rank, row.query());
        for (int i = 0; i < row.mixed().size(); i++) {
            Val column = lane.mul(run).add(i / run * LANES * run + i % run);
            Val exists = row.exists().and(column.below(code.integer("columns")));
            Val sum = row.mixed().get(i);
            Val result = variant.guarded() ? total.gt(0).select(sum.div(total), sum.mul(0)) : sum.div(total);
            target.along(rank + 1, column).narrowIf(exists, result);
        }
    }

    /** How many of a lane's columns are neighbours. */
    private int columnRun() {
        return Math.min(QUAD, variant.width() / LANES);
    }

    private Operand operand(String name) {
        return Operand.of(code, name, variant.type()).at(batch);
    }

    private List<Val> zeros(int count) {
        return Stream.generate(() -> code.variable(code.number(Type.F32, 0)))
                .limit(count)
                .toList();
    }

    private static List<List<Val>> quads(Memory first, int count, int apart) {
        return IntStream.range(0, count)
                .mapToObj(i -> first.at(i * apart).load(QUAD))
                .toList();
    }

    private static Val acrossLanes(Val own, BinaryOperator<Val> function) {
        Val total = own;
        for (int bit = 1; bit < LANES; bit *= 2) {
            total = function.apply(total, total.exchange(bit));
        }
        return total;
    }
}
