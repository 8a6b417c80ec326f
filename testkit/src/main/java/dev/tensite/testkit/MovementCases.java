package dev.tensite.testkit;

import static dev.tensite.ElementType.INT64;
import static dev.tensite.testkit.Table.F32;

import dev.tensite.ElementType;
import dev.tensite.Tensor;
import dev.tensite.core.graph.Shapes;
import dev.tensite.core.trace.Term;
import dev.tensite.program.Scatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The primitives that move elements or follow indices. */
final class MovementCases {
    private static final int EXTENT = 5;

    private MovementCases() {}

    static void addTo(Table table) {
        for (ElementType type : Table.ALL) {
            table.addAll(
                    "view/strides " + type,
                    Tolerance.EXACT,
                    given -> views(given.input(type, Fill.EDGES, 2, 3, 9, 17)));
            table.addByLength(
                    "view/transposed",
                    type,
                    Tolerance.EXACT,
                    (given, n) -> given.input(type, Fill.UNIT, 9, n).transpose(1, 0));
            table.addAll("concat/" + type, Tolerance.EXACT, given -> concats(given, type));
            table.addAll("pad/" + type, Tolerance.EXACT, given -> pads(given, type));
            table.addAll("gather/" + type, Tolerance.EXACT, given -> gathers(given, type));
            table.addAll(
                    "scatter/replace " + type,
                    Tolerance.EXACT,
                    given -> List.of(
                            scatter(given, type, indices(given, 13)),
                            scatter(given, type, indices(given, 3), 2, 9),
                            scatter(given, type, indices(given, 0), 3)));
        }
        table.addByLength(
                "iota/plus input",
                INT64,
                Tolerance.EXACT,
                (given, n) -> given.trace().iota(n).add(indices(given)));
        table.add("iota/large", Tolerance.EXACT, given -> given.trace().iota(ElementwiseCases.LARGE));
        table.addByLength(
                "wrap_index/lengths",
                INT64,
                Tolerance.EXACT,
                (given, n) -> indices(given, n).wrapIndex(EXTENT));
        table.addAll("view/large", Tolerance.EXACT, given -> {
            Term x = given.input(2, 131, 12, 33);
            return List.of(
                    x.transpose(0, 2, 1, 3),
                    x.transpose(0, 2, 3, 1),
                    x.reshape(262, 396).transpose(1, 0));
        });
        table.add(
                "gather/large",
                Tolerance.EXACT,
                given -> given.weight(211, 385).gather(0, given.input(INT64, Fill.between(-211, 211), 3, 131)));
        for (long index : new long[] {EXTENT, -EXTENT - 1, 1L << 32, Long.MIN_VALUE}) {
            table.add(
                    "wrap_index/out of range " + index,
                    Tolerance.EXACT,
                    given -> onceBad(given, index).wrapIndex(EXTENT));
            table.add(
                    "gather/out of range " + index,
                    Tolerance.EXACT,
                    given -> given.weight(EXTENT, 9).gather(0, onceBad(given, index)));
            table.add(
                    "scatter/out of range " + index,
                    Tolerance.EXACT,
                    given -> scatter(given, F32, onceBad(given, index), 9));
        }
    }

    private static List<Term> views(Term x) {
        return List.of(
                x.reshape(6, 153),
                x.transpose(0, 2, 3, 1),
                x.transpose(0, 3, 1, 2),
                x.transpose(0, 2, 1, 3),
                x.transpose(3, 2, 1, 0),
                x.slice(0, 1, 2),
                x.slice(1, 1, 3),
                x.slice(3, 4, 5),
                x.stride(3, 1, 8, 2).stride(2, 8, 3, -3),
                x.reverse(3),
                x.slice(2, 3, 4).broadcastTo(2, 2, 3, 5, 17),
                x.slice(3, 16, 17).broadcastTo(2, 3, 9, 33),
                x.view(new int[] {}, 917, new int[] {}),
                x.view(new int[] {31, 16}, 3, new int[] {2, 1}),
                x.view(new int[] {9}, 0, new int[] {18}));
    }

    private static List<Term> concats(Operands given, ElementType type) {
        List<Term> outputs = new ArrayList<>();
        for (int axis = 0; axis < 3; axis++) {
            List<Term> parts = new ArrayList<>();
            for (int extent : new int[] {1, 0, 17, 2}) {
                Operands.Kind kind = extent == 2 ? Operands.Kind.WEIGHT : Operands.Kind.INPUT;
                parts.add(given.of(kind, type, Fill.EDGES, Shapes.splice(new int[] {3, 5}, axis, axis, extent)));
            }
            parts.add(parts.getFirst());
            outputs.add(given.trace().concat(axis, parts));
        }
        return outputs;
    }

    private static List<Term> pads(Operands given, ElementType type) {
        Term x = given.input(type, Fill.EDGES, 2, 3, 17);
        Term filler = given.input(type, Fill.UNIT);
        return List.of(
                x.pad(new int[] {0, 1, 2}, new int[] {0, 2, 1}, x.scalar(0)),
                x.pad(new int[] {2, 0, 0}, new int[] {1, 0, 0}, filler),
                x.pad(new int[] {0, 0, 0}, new int[] {0, 0, 33}, filler),
                given.input(type, Fill.UNIT, 0, 3).pad(new int[] {1, 0}, new int[] {1, 1}, filler));
    }

    private static List<Term> gathers(Operands given, ElementType type) {
        Term x = given.input(type, Fill.EDGES, EXTENT, EXTENT, EXTENT);
        return List.of(
                x.gather(0, indices(given)),
                x.gather(1, indices(given, 2, 3)),
                x.gather(2, indices(given, 17)),
                x.gather(1, given.trace().longs(-1, 0)),
                given.weight(type, Fill.EDGES, EXTENT, 33).gather(0, indices(given, 1, 7)));
    }

    private static Term scatter(Operands given, ElementType type, Term indices, int... slice) {
        Term data = given.input(type, Fill.EDGES, Shapes.splice(slice, 0, 0, EXTENT));
        Term updates = given.input(type, Fill.EDGES, Shapes.splice(slice, 0, 0, indices.size()));
        return given.trace().apply(new Scatter(Optional.empty()), data, indices, updates);
    }

    private static Term indices(Operands given, int... shape) {
        return given.input(INT64, Fill.between(-EXTENT, EXTENT), shape);
    }

    /** Out of range in the second run only, so that the third shows whether the site got over it. */
    private static Term onceBad(Operands given, long index) {
        return given.input(Tensor.of(new long[] {0, -EXTENT, EXTENT - 1}), Tensor.of(new long[] {1, 2, index}));
    }
}
