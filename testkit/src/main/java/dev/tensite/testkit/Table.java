package dev.tensite.testkit;

import dev.tensite.ElementType;
import dev.tensite.core.trace.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Collects the cases of every family. */
final class Table {
    static final ElementType F32 = ElementType.FLOAT32;
    static final List<ElementType> ALL = ElementType.values();
    static final List<ElementType> FLOATS =
            ALL.stream().filter(ElementType::isFloat).toList();
    static final List<ElementType> INTEGERS =
            ALL.stream().filter(ElementType::isInteger).toList();
    static final List<ElementType> NUMBERS =
            ALL.stream().filter(type -> type != ElementType.BOOL).toList();

    private final List<Case> cases = new ArrayList<>();

    private Table() {}

    static List<Case> cases() {
        Table table = new Table();
        ElementwiseCases.addTo(table);
        FoldCases.addTo(table);
        MovementCases.addTo(table);
        ProductCases.addTo(table);
        ConvCases.addTo(table);
        CompositeCases.addTo(table);
        ProgramCases.addTo(table);
        return table.cases;
    }

    /**
     * Lengths around the widths of vectors and of their unrolled loops. Float32 gets all of them, since that is where
     * sites specialise.
     */
    static IntStream lengths(ElementType type) {
        return type == F32
                ? IntStream.of(0, 1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 257, 1031)
                : IntStream.of(0, 1, 7, 16, 33, 67);
    }

    void add(String name, Tolerance tolerance, Function<Operands, Term> output) {
        addAll(name, tolerance, operands -> List.of(output.apply(operands)));
    }

    void addAll(String name, Tolerance tolerance, Function<Operands, List<Term>> outputs) {
        cases.add(new Case(name, tolerance, outputs));
    }

    /** A case with one output for each of the {@linkplain #lengths lengths}. */
    void addByLength(String name, ElementType type, Tolerance tolerance, BiFunction<Operands, Integer, Term> output) {
        addAll(
                name + " " + type,
                tolerance,
                operands -> lengths(type)
                        .mapToObj(length -> output.apply(operands, length))
                        .toList());
    }
}
