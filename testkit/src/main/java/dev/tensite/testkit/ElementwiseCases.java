package dev.tensite.testkit;

import static dev.tensite.testkit.Table.F32;

import dev.tensite.ElementType;
import dev.tensite.Tensor;
import dev.tensite.core.trace.Term;
import dev.tensite.program.Elementwise;
import dev.tensite.program.Elementwise.Binary;
import dev.tensite.program.Elementwise.Compare;
import dev.tensite.program.Elementwise.Unary;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Each elementwise primitive alone, on each type that it takes. */
final class ElementwiseCases {
    /** Enough elements for a site to share them among threads, and a prime. */
    static final int LARGE = 150_001;

    private static final int[][][] BROADCASTS = {
        {{}, {}},
        {{5, 17}, {}},
        {{}, {5, 17}},
        {{5, 33}, {33}},
        {{5, 1}, {5, 33}},
        {{7, 1}, {1, 9}},
        {{67, 2}, {2}},
        {{2, 3, 5, 7}, {3, 1, 1}},
        {{2, 1, 3, 1, 17}, {4, 1, 2, 1}},
        {{1, 1, 1}, {9}},
        {{0, 4}, {1, 4}}
    };

    private ElementwiseCases() {}

    static void addTo(Table table) {
        for (ElementType type : Table.ALL) {
            Arrays.stream(Unary.values()).forEach(function -> function(table, function, type, 1));
            Arrays.stream(Binary.values()).forEach(function -> function(table, function, type, 2));
            Arrays.stream(Compare.values()).forEach(relation -> function(table, relation, type, 2));
            conversions(table, type);
            table.addByLength(
                    "select/lengths",
                    type,
                    Tolerance.EXACT,
                    (given, n) -> condition(given, n)
                            .select(given.input(type, Fill.EDGES, n), given.input(type, Fill.EDGES, n)));
            table.addAll("sub/broadcasts " + type, Tolerance.EXACT, given -> broadcasts(given, type));
        }
        table.add("add/large", Tolerance.EXACT, given -> given.input(LARGE).add(given.input(LARGE)));
        table.add(
                "mul/large rows",
                Tolerance.EXACT,
                given -> given.input(389, 387).mul(given.weight(387)));
        table.add(
                "exp/large",
                Tolerance.FUNCTION,
                given -> given.input(F32, Fill.scaled(80), LARGE).exp());
    }

    private static void function(Table table, Elementwise function, ElementType type, int arity) {
        if (!takes(function, type)) {
            return;
        }
        table.addByLength(function.id() + "/lengths", type, toleranceOf(function), (given, n) -> {
            List<Term> operands = Stream.generate(() -> given.input(type, Fill.EDGES, n))
                    .limit(arity)
                    .toList();
            return given.trace().apply(function, operands);
        });
        table.add(function.id() + "/specials " + type, toleranceOf(function), given -> {
            Term specials = specials(given, type);
            return given.trace()
                    .apply(function, arity == 1 ? List.of(specials) : List.of(specials.unsqueeze(1), specials));
        });
    }

    private static void conversions(Table table, ElementType from) {
        table.addAll("cast/from " + from, Tolerance.EXACT, given -> {
            Term source = given.trace().concat(0, List.of(specials(given, from), given.input(from, Fill.EDGES, 131)));
            return Table.ALL.stream().map(source::cast).toList();
        });
        if (from != ElementType.BOOL) {
            table.addAll("bitcast/from " + from, Tolerance.EXACT, given -> {
                Term source = given.input(from, Fill.EDGES, 67);
                return Table.NUMBERS.stream()
                        .filter(to -> to.byteSize() == from.byteSize())
                        .map(to -> given.trace().apply(new Elementwise.Bitcast(to), source))
                        .toList();
            });
        }
    }

    private static List<Term> broadcasts(Operands given, ElementType type) {
        List<Term> outputs = new ArrayList<>();
        for (int[][] shapes : BROADCASTS) {
            Term left = given.input(type, Fill.UNIT, shapes[0]);
            Term right = given.input(type, Fill.UNIT, shapes[1]);
            outputs.add(left.zip(type == ElementType.BOOL ? Binary.XOR : Binary.SUB, right));
            outputs.add(condition(given, shapes[1]).select(left, given.weight(type, Fill.UNIT)));
        }
        return outputs;
    }

    private static Term condition(Operands given, int... shape) {
        return given.input(ElementType.BOOL, Fill.UNIT, shape);
    }

    private static Term specials(Operands given, ElementType type) {
        Tensor specials = Fill.specials(type);
        return given.input(specials, specials);
    }

    private static boolean takes(Elementwise function, ElementType type) {
        return switch (function) {
            case Unary.NEG, Unary.ABS -> type != ElementType.BOOL;
            case Unary.NOT, Binary.AND, Binary.OR, Binary.XOR -> !type.isFloat();
            case Unary _ -> type.isFloat();
            case Binary.SHIFT_LEFT, Binary.SHIFT_RIGHT -> type.isInteger();
            case Binary.MIN, Binary.MAX -> true;
            case Binary _ -> type != ElementType.BOOL;
            default -> true;
        };
    }

    private static Tolerance toleranceOf(Elementwise function) {
        return switch (function) {
            case Unary.NEG, Unary.ABS, Unary.FLOOR, Unary.ROUND, Unary.SQRT -> Tolerance.EXACT;
            case Binary.MIN, Binary.MAX -> Tolerance.SAME_VALUE;
            case Binary.POW -> Tolerance.FUNCTION;
            case Unary _ -> Tolerance.FUNCTION;
            default -> Tolerance.EXACT;
        };
    }
}
