package dev.tensite.testkit;

import static dev.tensite.ElementType.INT8;
import static dev.tensite.ElementType.UINT8;
import static dev.tensite.testkit.Table.F32;

import dev.tensite.ElementType;
import dev.tensite.core.composite.IntegerMatMul;
import dev.tensite.core.graph.Shapes;
import dev.tensite.core.trace.Term;
import dev.tensite.testkit.Operands.Kind;
import java.util.Arrays;
import java.util.List;

/** Matrix products, with what comes before and after them in models. */
final class ProductCases {
    /** Rows, depth and columns: around register tiles first, then past cache blocks in each direction. */
    private static final int[][] SIZES = {
        {1, 1, 1},
        {2, 0, 3},
        {0, 3, 4},
        {3, 5, 7},
        {7, 9, 15},
        {13, 17, 33},
        {1, 67, 1},
        {4, 8, 16},
        {5, 3, 17},
        {6, 16, 31},
        {8, 1, 32},
        {9, 31, 47},
        {12, 4, 48},
        {15, 33, 49},
        {17, 7, 65},
        {25, 64, 64},
        {67, 65, 1},
        {131, 19, 3},
        {1, 257, 131},
        {1, 1031, 263},
        {2, 129, 1031},
        {7, 2053, 37},
        {521, 23, 35},
        {67, 263, 197}
    };

    /** So many of the sizes are tried on the types other than float32. */
    private static final int SMALL_SIZES = 7;

    private static final int[][][] BATCHES = {
        {{3}, {}}, {{}, {3}}, {{3}, {3}}, {{2, 1}, {3}}, {{2, 3}, {2, 1}}, {{1, 1}, {2, 3}}, {{37}, {37}}
    };

    private ProductCases() {}

    static void addTo(Table table) {
        for (ElementType type : Table.NUMBERS) {
            for (int i = 0; i < (type == F32 ? SIZES.length : SMALL_SIZES); i++) {
                sized(table, type, SIZES[i][0], SIZES[i][1], SIZES[i][2]);
            }
        }
        for (Kind kind : Kind.values()) {
            table.addAll("matmul/batches by " + kind, Tolerance.sums(1, 9), given -> batches(given, kind));
            table.add(
                    "matmul/left " + kind,
                    Tolerance.sums(1, 37),
                    given -> given.of(kind, F32, Fill.forSumOf(37), 19, 37).matmul(given.input(2, 37, 21)));
            table.add(
                    "matmul/non-finite " + kind,
                    Tolerance.sums(1, 19),
                    given -> given.input(F32, Fill.UNIT.withNonFinite(), 13, 19)
                            .matmul(given.of(kind, F32, Fill.forSumOf(19).withNonFinite(), 19, 35)));
            quantised(table, kind);
        }
        table.addAll("matmul/views", Tolerance.sums(1, 35), ProductCases::views);
        table.addAll("matmul/one weight in several roles", Tolerance.sums(1, 33), given -> {
            Term weight = given.matrix(33, 33);
            Term x = given.input(33, 33);
            return List.of(x.matmul(weight), weight.matmul(x), x.matmul(weight.transpose(1, 0)), x.add(weight));
        });
        for (Epilogue epilogue : Epilogue.values()) {
            table.addAll(
                    "matmul/then " + epilogue,
                    Tolerance.sums(8, 300),
                    given -> List.of(
                            epilogue.after(given.input(1, 300).matmul(given.matrix(300, 67)), -1, given),
                            epilogue.after(given.input(2, 7, 300).matmul(given.matrix(300, 33)), -1, given),
                            epilogue.after(given.input(2, 13, 3).matmul(given.input(2, 3, 17)), 1, given)));
        }
    }

    private static void sized(Table table, ElementType type, int rows, int depth, int columns) {
        table.addAll("matmul/" + rows + "x" + depth + "x" + columns + " " + type, Tolerance.sums(1, depth), given -> {
            Term left = given.input(type, Fill.UNIT, rows, depth);
            return Arrays.stream(Kind.values())
                    .map(kind -> left.matmul(given.of(kind, type, Fill.forSumOf(depth), depth, columns)))
                    .toList();
        });
    }

    private static List<Term> batches(Operands given, Kind kind) {
        return Arrays.stream(BATCHES)
                .map(batch -> given.input(Shapes.splice(new int[] {5, 9}, 0, 0, batch[0]))
                        .matmul(given.of(
                                kind, F32, Fill.forSumOf(9), Shapes.splice(new int[] {9, 19}, 0, 0, batch[1]))))
                .toList();
    }

    private static List<Term> views(Operands given) {
        Term left = given.input(35, 35);
        Term right = given.input(F32, Fill.forSumOf(35), 35, 35);
        Term heads = given.input(F32, Fill.scaled(0.5), 2, 13, 3, 17);
        return List.of(
                left.transpose(1, 0).matmul(right),
                left.matmul(right.transpose(1, 0)),
                left.transpose(1, 0).matmul(right.transpose(1, 0)),
                left.slice(1, 3, 20).matmul(right.slice(0, 1, 18).slice(1, 2, 35)),
                left.stride(1, 1, 17, 2).matmul(right.stride(0, 0, 17, 2).stride(1, 0, 11, 3)),
                left.reverse(0).reverse(1).matmul(right.reverse(1)),
                left.slice(0, 4, 5)
                        .broadcastTo(7, 35)
                        .matmul(right.slice(1, 2, 3).broadcastTo(35, 9)),
                left.slice(0, 9, 10).matmul(right.transpose(1, 0)),
                left.stride(0, 1, 9, 3).matmul(given.matrix(35, 17)).transpose(1, 0),
                heads.transpose(0, 2, 1, 3).matmul(heads.transpose(0, 2, 3, 1)));
    }

    private static void quantised(Table table, Kind kind) {
        for (ElementType left : List.of(UINT8, INT8)) {
            for (ElementType right : List.of(UINT8, INT8)) {
                String name = left + " by " + right + " " + kind;
                table.addAll(
                        "integer_matmul/" + name,
                        Tolerance.EXACT,
                        given -> List.of(
                                integerProduct(given, kind, given.input(left, Fill.UNIT, 1, 67), right, 33),
                                integerProduct(given, kind, given.input(left, Fill.EDGES, 2, 7, 3), right, 17, 17),
                                integerProduct(given, kind, given.input(left, Fill.EDGES, 13, 130), right, 65, 1, 65),
                                IntegerMatMul.of(
                                        given.input(left, Fill.UNIT, 2, 5, 9),
                                        given.of(kind, right, Fill.UNIT, 2, 9, 7),
                                        given.input(left, Fill.UNIT, 5, 1),
                                        given.trace().scalar(right, 0))));
            }
        }
        // The sums pass 2^24, above which a float32 accumulator drops digits.
        table.add(
                "integer_matmul/deep " + kind,
                Tolerance.EXACT,
                given -> IntegerMatMul.of(
                        given.input(UINT8, Fill.between(250, 256), 5, 1031),
                        given.of(kind, INT8, Fill.between(-128, -120), 1031, 35),
                        given.input(UINT8, Fill.between(0, 3)),
                        given.weight(INT8, Fill.between(125, 128))));
        table.add("integer_matmul/then scale " + kind, Tolerance.steps(4), given -> {
            Term sums = integerProduct(given, kind, given.input(UINT8, Fill.UNIT, 37, 129), INT8, 131);
            Term scales = given.input().mul(given.weight(F32, Fill.scaled(1e-5), 131));
            return sums.cast(F32).mul(scales).add(given.weight(131));
        });
    }

    private static Term integerProduct(
            Operands given, Kind kind, Term left, ElementType right, int columns, int... zeroShape) {
        return IntegerMatMul.of(
                left,
                given.of(kind, right, Fill.EDGES, left.extent(-1), columns),
                given.input(left.elementType(), Fill.UNIT),
                given.of(kind, right, Fill.UNIT, zeroShape));
    }
}
