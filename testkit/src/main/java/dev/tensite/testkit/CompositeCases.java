package dev.tensite.testkit;

import static dev.tensite.testkit.Table.F32;

import dev.tensite.ElementType;
import dev.tensite.core.composite.Attention;
import dev.tensite.core.composite.Gelu;
import dev.tensite.core.composite.Interpolate;
import dev.tensite.core.composite.LayerNorm;
import dev.tensite.core.composite.Softmax;
import dev.tensite.core.composite.SquaredDeviation;
import dev.tensite.core.trace.Term;
import dev.tensite.program.Elementwise.Binary;
import dev.tensite.program.Elementwise.Unary;
import java.util.Arrays;
import java.util.List;

/** The composites and the patterns that fuse into them. A site that lists none gets their decompositions. */
final class CompositeCases {
    /** Heads, queries, keys, the depth of a key and the depth of a value. */
    private static final int[][] ATTENTIONS = {
        {1, 1, 1, 1, 1},
        {3, 5, 7, 9, 15},
        {2, 1, 67, 64, 64},
        {4, 17, 17, 32, 32},
        {1, 3, 521, 8, 33},
        {3, 67, 131, 16, 17}
    };

    private CompositeCases() {}

    static void addTo(Table table) {
        for (ElementType type : Table.FLOATS) {
            softmax(table, type);
            table.addAll("interpolate " + type, Tolerance.sums(4, 2), given -> {
                Term x = given.input(type, Fill.UNIT.withNonFinite(), 3, 3, 19);
                Term indices = x.trace().longs(0, 2, -1, 1, 1, 1, 0, 2).reshape(2, 4);
                Term weights = given.input(type, Fill.UNIT, 2, 4);
                return List.of(
                        Interpolate.of(x, 0, indices, weights),
                        Interpolate.of(x, 1, indices, weights),
                        Interpolate.of(x, 2, indices, weights),
                        Interpolate.of(x.transpose(2, 1, 0), 1, indices, weights));
            });
            table.addAll("squared_deviation " + type, Tolerance.sums(4, 301), given -> {
                Term centres = given.input(type, Fill.UNIT, 2, 19, 1);
                Term across = given.input(type, Fill.UNIT, 2, 301, 19).transpose(0, 2, 1);
                Term along = given.input(type, Fill.UNIT.withNonFinite(), 2, 19, 5);
                return List.of(
                        given.trace().apply(new SquaredDeviation(), across, centres),
                        given.trace().apply(new SquaredDeviation(), along, centres));
            });
            for (boolean variant : new boolean[] {false, true}) {
                layerNorm(table, type, variant);
                String name = variant ? "gelu/tanh" : "gelu/erf";
                table.addByLength(
                        name,
                        type,
                        Tolerance.steps(4),
                        (given, n) -> Gelu.of(given.input(type, Fill.scaled(6), n), variant));
                table.add(
                        name + " non-finite " + type,
                        Tolerance.steps(4),
                        given -> Gelu.of(given.input(type, Fill.scaled(50).withNonFinite(), 67), variant));
            }
            for (int[] sizes : type == F32 ? ATTENTIONS : Arrays.copyOf(ATTENTIONS, 2)) {
                Tolerance tolerance = Tolerance.sums(8, (long) sizes[2] + sizes[3]);
                table.addAll(
                        "attention/" + Arrays.toString(sizes) + " " + type,
                        tolerance,
                        given -> attentions(given, type, sizes));
            }
            table.addByLength("chain/arithmetic", type, Tolerance.steps(6), (given, n) -> {
                Term x = given.input(type, Fill.UNIT, 3, n);
                Term shifted = x.mul(given.weight(type, Fill.UNIT, n)).add(given.input(type, Fill.UNIT, 3, 1));
                return shifted.tanh().sub(x.neg().exp().div(shifted.abs().add(1).sqrt()));
            });
        }
        chains(table);
        Tolerance attending = Tolerance.sums(8, 83);
        table.addAll("attention/hidden keys", attending, given -> hiddenKeys(given, Fill.UNIT));
        table.addAll(
                "attention/hidden keys non-finite", attending, given -> hiddenKeys(given, Fill.UNIT.withNonFinite()));
        table.addAll("attention/encoder layer", Tolerance.sums(32, 400), CompositeCases::encoderLayer);
    }

    private static void softmax(Table table, ElementType type) {
        // Rounding a difference of up to 8 moves its exponential by as many epsilons.
        Tolerance relative = new Tolerance(type.byteSize() == 2 ? 1 : 12, 1031, 0, false);
        table.addByLength(
                "softmax/rows", type, relative, (given, n) -> Softmax.of(given.input(type, Fill.scaled(4), 3, n), 1));
        table.addAll("softmax/axes " + type, relative, given -> {
            Term x = given.input(type, Fill.scaled(4), 3, 5, 19);
            Term far = given.input(type, Fill.around(-1000, 4), 2, 37);
            return List.of(Softmax.of(x, 0), Softmax.of(x, 1), Softmax.of(far, 1), Softmax.of(far.neg(), 1));
        });
        table.addAll("softmax/non-finite " + type, Tolerance.sums(4, 37), given -> {
            Term x = given.input(type, Fill.scaled(200).withNonFinite(), 9, 37);
            Term hidden = given.input(type, Fill.UNIT, 2, 19).add(Double.NEGATIVE_INFINITY);
            return List.of(Softmax.of(x, 0), Softmax.of(x, 1), Softmax.of(hidden, 1));
        });
        if (type == F32) {
            table.add("softmax/large", relative, given -> Softmax.of(given.input(F32, Fill.scaled(4), 263, 389), 1));
        }
    }

    private static void layerNorm(Table table, ElementType type, boolean centred) {
        String name = centred ? "layer_norm/centred" : "layer_norm/rms";
        // A large epsilon keeps short rows of nearly equal elements well conditioned, and shows if it is left out.
        table.addByLength(
                name,
                type,
                Tolerance.sums(8, 1031),
                (given, n) -> LayerNorm.of(
                        given.input(type, Fill.UNIT, 3, n),
                        given.weight(type, Fill.UNIT, n),
                        given.input(type, Fill.UNIT, n),
                        0.05,
                        centred));
        table.add(
                name + " non-finite " + type,
                Tolerance.sums(8, 37),
                given -> LayerNorm.of(given.input(type, Fill.UNIT.withNonFinite(), 9, 37), 1e-5, centred));
        if (type == F32) {
            // Around 100 the mean is rounded a hundred times as coarsely. E[x^2] - E[x]^2 would square that factor.
            table.add(
                    name + " far from zero",
                    Tolerance.sums(8, 67L * 100 * 100),
                    given -> LayerNorm.of(given.input(F32, Fill.around(100, 1), 5, 67), 1e-5, centred));
            table.add(
                    name + " large",
                    Tolerance.sums(8, 385),
                    given -> LayerNorm.of(given.input(2, 131, 385), 1e-12, centred)
                            .mul(given.weight(385))
                            .add(given.weight(385)));
        }
    }

    private static List<Term> attentions(Operands given, ElementType type, int[] sizes) {
        int heads = sizes[0];
        int keyCount = sizes[2];
        Term queries =
                given.input(type, Fill.scaled(2), 2, sizes[1], heads, sizes[3]).transpose(0, 2, 1, 3);
        Term keys = given.input(type, Fill.UNIT, 2, keyCount, heads, sizes[3]).transpose(0, 2, 3, 1);
        Term values = given.input(type, Fill.UNIT, 2, keyCount, heads, sizes[4]).transpose(0, 2, 1, 3);
        double scale = 1 / Math.sqrt(sizes[3]);
        Term hidden = given.input(ElementType.BOOL, Fill.UNIT, 2, 1, 1, keyCount);
        Term padding = hidden.select(keys.scalar(Double.NEGATIVE_INFINITY), keys.scalar(0));
        Term bias = given.weight(type, Fill.UNIT, sizes[1], keyCount);
        Term sharedKeys = given.input(type, Fill.UNIT, 2, 1, sizes[3], keyCount);
        Term sharedValues = given.input(type, Fill.UNIT, 1, keyCount, sizes[4]);
        return List.of(
                Softmax.of(queries.matmul(keys).mul(scale).add(padding), -1)
                        .matmul(values)
                        .transpose(0, 2, 1, 3),
                given.trace().apply(new Attention(scale), queries, sharedKeys, sharedValues),
                given.trace().apply(new Attention(-scale), queries, keys, values, bias));
    }

    /** Masks that hide the last keys, or all of them, also from scores and values that are not finite. */
    private static List<Term> hiddenKeys(Operands given, Fill fill) {
        int length = 75;
        Term queries = given.input(F32, fill, 2, length, 8);
        Term keys = given.input(F32, fill, 2, 8, length);
        Term values = given.input(F32, Fill.UNIT, 2, length, 5);
        Term positions = given.trace().iota(length);
        Term hidden = positions.unsqueeze(1).atMost(positions);
        Term scores = queries.matmul(keys);
        Term causal = hidden.select(keys.scalar(Double.NEGATIVE_INFINITY), keys.scalar(0));
        Term weights = Softmax.of(scores.add(causal), -1);
        Term guarded = weights.equalTo(weights).not().select(weights.scalar(0), weights);
        Term replaced = hidden.select(keys.scalar(-Float.MAX_VALUE), queries.matmul(keys));
        Term anyValues = given.input(F32, fill, 2, length, 5);
        return List.of(
                guarded.matmul(values),
                Softmax.of(replaced, -1).matmul(values),
                given.trace().apply(new Attention(1, true, true), queries, keys, anyValues, causal));
    }

    private static void chains(Table table) {
        table.addByLength(
                "chain/quantise",
                F32,
                Tolerance.EXACT,
                (given, n) -> given.input(F32, Fill.scaled(40), n)
                        .div(given.input(F32, Fill.around(0.25, 0.1)))
                        .map(Unary.ROUND)
                        .add(128)
                        .max(0)
                        .min(255)
                        .cast(ElementType.UINT8));
        table.addByLength(
                "chain/dequantise",
                F32,
                Tolerance.steps(2),
                (given, n) -> given.input(ElementType.INT8, Fill.UNIT, 3, n)
                        .cast(ElementType.INT32)
                        .sub(given.input(ElementType.INT32, Fill.FEW))
                        .cast(F32)
                        .mul(given.input(3, 1)));
        table.addByLength("chain/mask", F32, Tolerance.SAME_VALUE, (given, n) -> {
            Term x = given.input(F32, Fill.EDGES, 3, n);
            Term kept = given.input(ElementType.INT64, Fill.FEW, n);
            return x.equalTo(x)
                    .and(kept.lessThan(kept.scalar(1)).not())
                    .select(x.max(-1).min(6), x.scalar(-1e4));
        });
        for (ElementType type : Table.INTEGERS) {
            // Each step must wrap before the next one reads it.
            table.addByLength("chain/wrapping", type, Tolerance.EXACT, (given, n) -> {
                Term x = given.input(type, Fill.UNIT, n);
                return x.mul(x)
                        .add(given.input(type, Fill.EDGES, n))
                        .div(7)
                        .zip(Binary.XOR, x)
                        .max(x.neg());
            });
        }
        table.add(
                "chain/through float16",
                Tolerance.EXACT,
                given -> given.input(67).cast(ElementType.FLOAT16).cast(F32).neg());
        table.add("chain/long", Tolerance.steps(8), given -> {
            Term x = given.input(5, 33);
            // Each round halves the error of those before it.
            for (int round = 0; round < 24; round++) {
                x = x.mul(0.5)
                        .add(round % 2 == 0 ? given.input(33) : given.weight(5, 1))
                        .tanh();
            }
            return x;
        });
        table.add(
                "chain/large", Tolerance.steps(8), given -> Epilogue.SILU.after(given.input(2, 19, 61, 63), 1, given));
    }

    /** With its norms and its GELU spelled out, as exporters write them. */
    private static List<Term> encoderLayer(Operands given) {
        int width = 48;
        Term x = given.input(2, 13, width);
        Term projected = x.matmul(given.matrix(width, 3 * width))
                .add(given.weight(3 * width))
                .reshape(2, 13, 3, 4, 12);
        Term queries = projected.slice(2, 0, 1).squeeze(2).transpose(0, 2, 1, 3);
        Term keys = projected.slice(2, 1, 2).squeeze(2).transpose(0, 2, 3, 1);
        Term values = projected.slice(2, 2, 3).squeeze(2).transpose(0, 2, 1, 3);
        Term weights = Softmax.of(queries.matmul(keys).div(Math.sqrt(12)).add(given.input(2, 1, 1, 13)), -1);
        Term mixed = weights.matmul(values).transpose(0, 2, 1, 3).reshape(2, 13, width);
        Term attended =
                spelledNorm(given, mixed.matmul(given.matrix(width, width)).add(x));
        Term wide = attended.matmul(given.matrix(width, 131)).add(given.weight(131));
        Term gated = wide.mul(wide.div(Math.sqrt(2)).map(Unary.ERF).add(1)).mul(0.5);
        return List.of(spelledNorm(given, gated.matmul(given.matrix(131, width)).add(attended)), attended);
    }

    private static Term spelledNorm(Operands given, Term x) {
        Term deviation = x.sub(x.mean(-1));
        Term spread = deviation.zip(Binary.POW, x.scalar(2)).mean(-1).add(1e-5).sqrt();
        return deviation.div(spread).mul(given.weight(x.extent(-1))).add(given.weight(x.extent(-1)));
    }
}
