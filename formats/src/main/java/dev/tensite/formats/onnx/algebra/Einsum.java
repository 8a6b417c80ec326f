package dev.tensite.formats.onnx.algebra;

import dev.tensite.BadRequestException;
import dev.tensite.InvalidModelException;
import dev.tensite.core.graph.Shapes;
import dev.tensite.core.trace.Term;
import dev.tensite.formats.onnx.graph.Call;
import dev.tensite.formats.onnx.indexing.Axes;
import dev.tensite.program.Fold;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Lowers index notation to diagonals, sums and batched matrix products, taking the operands from left to right. */
final class Einsum {
    private static final String ELLIPSIS = "...";
    private static final Pattern SUBSCRIPTS = Pattern.compile("[a-zA-Z]*(\\.\\.\\.)?[a-zA-Z]*");

    /** A term with a label for each axis: a letter, or a negative number for one that an ellipsis stands for. */
    private record Operand(Term term, List<Integer> labels) {
        int extent(int label) {
            return term.extent(labels.indexOf(label));
        }

        /** Orders the axes as the groups list them, and makes one axis of each group. */
        Term grouped(List<List<Integer>> groups) {
            Term ordered = term.transpose(groups.stream()
                    .flatMap(List::stream)
                    .mapToInt(labels::indexOf)
                    .toArray());
            for (int group = 0; group < groups.size(); group++) {
                ordered = Axes.merge(ordered, group, group + groups.get(group).size());
            }
            return ordered;
        }

        Operand summedExcept(Set<Integer> needed) {
            int[] axes = IntStream.range(0, labels.size())
                    .filter(axis -> !needed.contains(labels.get(axis)))
                    .toArray();
            return new Operand(term.reduce(Fold.SUM, axes).squeeze(axes), where(labels, needed::contains));
        }
    }

    /** The extent of each label after broadcasting. */
    private final Map<Integer, Integer> extents = new TreeMap<>();

    private Einsum() {}

    static Term apply(Call call) {
        String[] sides = call.attributes().text("equation").replace(" ", "").split("->", -1);
        String[] subscripts = sides[0].split(",", -1);
        List<Term> inputs = call.inputs();
        if (sides.length > 2 || subscripts.length != inputs.size()) {
            throw new InvalidModelException(
                    "the equation does not describe " + inputs.size() + " operand(s) and a result");
        }
        Einsum einsum = new Einsum();
        List<Operand> operands = new ArrayList<>();
        for (int i = 0; i < subscripts.length; i++) {
            operands.add(einsum.label(inputs.get(i), subscripts[i]));
        }
        return einsum.contract(operands, sides.length == 2 ? einsum.result(sides[1]) : einsum.impliedResult(operands));
    }

    private Operand label(Term term, String subscripts) {
        List<Integer> labels =
                parse(subscripts, term.rank() - subscripts.replace(ELLIPSIS, "").length());
        Axes.ofRank(term, labels.size(), "the operand for \"" + subscripts + "\"");
        for (int axis = 0; axis < labels.size(); axis++) {
            extents.merge(
                    labels.get(axis), term.extent(axis), (a, b) -> Shapes.broadcast(new int[] {a}, new int[] {b})[0]);
        }
        return new Operand(term, labels);
    }

    private List<Integer> result(String subscripts) {
        List<Integer> labels =
                parse(subscripts, where(extents.keySet(), label -> label < 0).size());
        if (!extents.keySet().containsAll(labels) || Set.copyOf(labels).size() != labels.size()) {
            throw new InvalidModelException(
                    "the result \"" + subscripts + "\" repeats a letter or has one that no operand has");
        }
        return labels;
    }

    /** The axes of the ellipsis, and then the letters that occur once, in alphabetical order. */
    private List<Integer> impliedResult(List<Operand> operands) {
        List<Integer> all = labelsOf(operands).toList();
        return where(extents.keySet(), label -> label < 0 || Collections.frequency(all, label) == 1);
    }

    private static List<Integer> parse(String subscripts, int unnamed) {
        // Longer subscripts fit no tensor, and would make the pattern slow.
        if (subscripts.length() > 100 || !SUBSCRIPTS.matcher(subscripts).matches()) {
            throw new InvalidModelException("the equation's subscripts must be letters and at most one ellipsis each");
        }
        List<Integer> labels =
                new ArrayList<>(subscripts.replace(ELLIPSIS, "").chars().boxed().toList());
        if (subscripts.contains(ELLIPSIS)) {
            labels.addAll(
                    subscripts.indexOf(ELLIPSIS),
                    IntStream.range(-unnamed, 0).boxed().toList());
        }
        return labels;
    }

    private Term contract(List<Operand> operands, List<Integer> result) {
        Operand product = diagonal(operands.getFirst());
        for (int next = 1; next < operands.size(); next++) {
            Set<Integer> needed = new HashSet<>(result);
            labelsOf(operands.subList(next + 1, operands.size())).forEach(needed::add);
            product = multiply(product, diagonal(operands.get(next)), needed);
        }
        return product.summedExcept(Set.copyOf(result))
                .grouped(result.stream().map(List::of).toList());
    }

    /** Gives each label one axis of its full extent: a repeated label takes the diagonal, and an extent of 1 spreads. */
    private Operand diagonal(Operand operand) {
        List<Integer> labels = operand.labels().stream().distinct().toList();
        int[] dense = Shapes.strides(operand.term().shape());
        int[] strides = new int[labels.size()];
        for (int axis = 0; axis < dense.length; axis++) {
            int label = operand.labels().get(axis);
            if (operand.term().extent(axis) != operand.extent(label)) {
                throw new BadRequestException("a repeated letter has two extents in " + operand.term());
            }
            strides[labels.indexOf(label)] += operand.extent(label) == 1 ? 0 : dense[axis];
        }
        return new Operand(operand.term().view(shape(labels), 0, strides), labels);
    }

    private Operand multiply(Operand first, Operand second, Set<Integer> needed) {
        Operand left = first.summedExcept(union(needed, second.labels()));
        Operand right = second.summedExcept(union(needed, first.labels()));
        List<Integer> shared = where(left.labels(), right.labels()::contains);
        List<Integer> batch = where(shared, needed::contains);
        List<Integer> summed = where(shared, label -> !needed.contains(label));
        List<Integer> rows = where(left.labels(), label -> !shared.contains(label));
        List<Integer> columns = where(right.labels(), label -> !shared.contains(label));
        Term a = left.grouped(List.of(batch, rows, summed));
        Term b = right.grouped(List.of(batch, summed, columns));
        Term product =
                summed.isEmpty() ? a.mul(b) : batch.isEmpty() ? a.squeeze(0).matmul(b.squeeze(0)) : a.matmul(b);
        List<Integer> labels =
                Stream.of(batch, rows, columns).flatMap(List::stream).toList();
        return new Operand(product.reshape(shape(labels)), labels);
    }

    private int[] shape(List<Integer> labels) {
        return labels.stream()
                .mapToInt(label -> Objects.requireNonNull(extents.get(label)))
                .toArray();
    }

    private static Stream<Integer> labelsOf(List<Operand> operands) {
        return operands.stream().flatMap(operand -> operand.labels().stream());
    }

    private static Set<Integer> union(Set<Integer> some, List<Integer> more) {
        return Stream.concat(some.stream(), more.stream()).collect(Collectors.toSet());
    }

    private static List<Integer> where(Collection<Integer> labels, Predicate<Integer> condition) {
        return labels.stream().filter(condition).toList();
    }
}
