package dev.tensite.testkit;

import static dev.tensite.ElementType.INT64;
import static dev.tensite.testkit.Table.F32;

import dev.tensite.ElementType;
import dev.tensite.Tensor;
import dev.tensite.core.composite.Softmax;
import dev.tensite.core.trace.LoopBody;
import dev.tensite.core.trace.Term;
import dev.tensite.testkit.Operands.Kind;
import java.util.ArrayList;
import java.util.List;

/** Loops, and the shapes of program that trouble a plan of buffers. */
final class ProgramCases {
    private ProgramCases() {}

    static void addTo(Table table) {
        table.addAll("program/outputs that are not computed", Tolerance.EXACT, given -> {
            Term x = given.input(3, 5);
            Term weight = given.weight(17, 5);
            return List.of(x, x.reshape(15), weight, weight.reshape(85), given.of(Kind.LITERAL, INT64, Fill.UNIT, 3));
        });
        table.addAll("program/outputs that are read again", Tolerance.EXACT, given -> {
            given.input(7);
            Term first = given.input(5, 33).neg();
            Term second = first.add(first.reverse(1));
            return List.of(second, first, second, second.reshape(165), second.slice(0, 1, 3), second.sub(first));
        });
        table.addAll("program/fusable steps that are outputs", Tolerance.sums(8, 50), given -> {
            Term product = given.input(9, 17).matmul(given.matrix(17, 33));
            Term biased = product.add(given.weight(33));
            Term weights = Softmax.of(biased, -1);
            return List.of(weights.matmul(given.input(33, 5)), weights, biased.max(0), biased, product);
        });
        table.add("program/values that live long", Tolerance.EXACT, given -> {
            List<Term> stages = new ArrayList<>(List.of(given.input(17, 17)));
            for (int i = 0; i < 24; i++) {
                stages.add(
                        stages.getLast().transpose(1, 0).sub(stages.get(i / 2).reverse(i % 2)));
            }
            return stages.getLast();
        });
        for (int trips : new int[] {0, 1, 2, 7}) {
            for (boolean reverse : new boolean[] {false, true}) {
                String name = trips + (reverse ? " trips in reverse" : " trips");
                table.addAll(
                        "loop/recurrent, " + name,
                        Tolerance.sums(8 * trips + 1, 19L * trips),
                        given -> recurrent(given, trips, reverse));
                table.addAll("loop/swapping, " + name, Tolerance.EXACT, given -> swapping(given, trips, reverse));
            }
        }
        for (ElementType type : Table.ALL) {
            table.addAll("loop/nested " + type, Tolerance.SAME_VALUE, given -> nested(given, type));
        }
        table.addAll("loop/index out of range", Tolerance.EXACT, given -> {
            Term rows = given.input(3, 9);
            Term picks = given.input(Tensor.of(new long[] {2, -3, 1}), Tensor.of(new long[] {0, 1, 3}));
            return loop(given, List.of(), picks, false, (_, pick) -> List.of(rows.gather(0, pick.getFirst())));
        });
    }

    private static List<Term> recurrent(Operands given, int trips, boolean reverse) {
        Term recurrence = given.matrix(19, 38);
        Term bias = given.input(38);
        List<Term> start = List.of(given.input(2, 19), given.weight(2, 19));
        return loop(given, start, given.input(trips, 2, 38), reverse, (state, step) -> {
            Term gates =
                    state.getFirst().matmul(recurrence).add(step.getFirst()).add(bias);
            Term cell = state.getLast()
                    .mul(gates.slice(1, 0, 19).sigmoid())
                    .add(gates.slice(1, 19, 38).tanh());
            Term hidden = cell.tanh();
            return List.of(hidden, cell, hidden);
        });
    }

    /** The body hands on its own inputs and a constant, which a site must not overwrite as it moves them. */
    private static List<Term> swapping(Operands given, int trips, boolean reverse) {
        Term fixed = given.weight(17);
        List<Term> start = List.of(
                given.input(17), given.input(17), given.input(17), given.input(17), given.input(INT64, Fill.FEW));
        return loop(
                given,
                start,
                given.input(F32, Fill.EDGES, trips, 17),
                reverse,
                (state, step) -> List.of(
                        state.get(1),
                        state.get(0),
                        step.getFirst(),
                        fixed,
                        state.get(4).add(1),
                        state.get(0),
                        state.get(2),
                        state.get(3),
                        state.get(4)));
    }

    private static List<Term> nested(Operands given, ElementType type) {
        List<Term> start = List.of(given.input(type, Fill.UNIT, 9));
        LoopBody inner = (state, row) -> List.of(state.getFirst().reverse(0).max(row.getFirst()), state.getFirst());
        return loop(
                given,
                start,
                given.input(type, Fill.UNIT, 3, 2, 9),
                false,
                (state, rows) -> loop(given, state, rows.getFirst(), true, inner));
    }

    private static List<Term> loop(Operands given, List<Term> carried, Term sliced, boolean reverse, LoopBody body) {
        return given.trace()
                .loop(sliced.extent(0), carried, List.of(sliced), reverse, body)
                .orElseThrow();
    }
}
