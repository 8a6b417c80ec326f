package dev.tensite.formats.onnx.operator;

import dev.tensite.core.graph.Shapes;
import dev.tensite.core.trace.Term;
import dev.tensite.formats.onnx.graph.Call;
import dev.tensite.formats.onnx.graph.OperatorTable;
import dev.tensite.formats.onnx.graph.Rule;
import dev.tensite.program.Fold;
import java.util.Arrays;
import java.util.function.BiFunction;

/** Operators that fold axes away. */
final class Reductions {
    private Reductions() {}

    static void addTo(OperatorTable table) {
        table.add("ArgMax", 1, call -> position(call, true));
        table.add("ArgMin", 1, call -> position(call, false));
        table.add("ReduceL1", 1, over((x, axes) -> x.abs().reduce(Fold.SUM, axes)));
        table.add("ReduceL2", 1, overFloats((x, axes) -> sumOfSquares(x, axes).sqrt()))
                .widened();
        table.add(
                        "ReduceLogSum",
                        1,
                        overFloats((x, axes) -> x.reduce(Fold.SUM, axes).log()))
                .widened();
        table.add("ReduceLogSumExp", 1, overFloats(Reductions::logSumExp)).widened();
        table.add("ReduceMax", 1, folding(Fold.MAX));
        table.add("ReduceMean", 1, over(Term::mean));
        table.add("ReduceMin", 1, folding(Fold.MIN));
        table.add("ReduceProd", 1, folding(Fold.PRODUCT)).widened();
        table.add("ReduceSum", 1, folding(Fold.SUM));
        table.add("ReduceSumSquare", 1, over(Reductions::sumOfSquares)).widened();
    }

    private static Rule.Single folding(Fold fold) {
        return over((x, axes) -> x.reduce(fold, axes));
    }

    private static Rule.Single overFloats(BiFunction<Term, int[], Term> reduction) {
        return over((x, axes) -> Conversions.inFloats(x, floats -> reduction.apply(floats, axes)));
    }

    /** Makes a rule of a reduction that keeps its axes. */
    private static Rule.Single over(BiFunction<Term, int[], Term> reduction) {
        return call -> {
            Term x = call.input(0);
            int[] given = call.integers("axes", 1);
            int[] axes = given.length == 0 && !call.attributes().flag("noop_with_empty_axes", false)
                    ? Shapes.range(0, x.rank())
                    : distinct(given, x.rank());
            return keptIfAsked(call, reduction.apply(x, axes), axes);
        };
    }

    private static int[] distinct(int[] axes, int rank) {
        return axes.length == 1
                ? Shapes.axes(axes, rank)
                : Arrays.stream(axes)
                        .map(axis -> Shapes.axis(axis, rank))
                        .distinct()
                        .toArray();
    }

    private static Term keptIfAsked(Call call, Term reduced, int... axes) {
        return call.attributes().flag("keepdims", true) ? reduced : reduced.squeeze(axes);
    }

    private static Term sumOfSquares(Term x, int[] axes) {
        return x.mul(x).reduce(Fold.SUM, axes);
    }

    /** Shifting by the largest element prevents overflow, unless that is infinite itself. */
    private static Term logSumExp(Term x, int[] axes) {
        Term largest = x.reduce(Fold.MAX, axes);
        Term shift = largest.abs().lessThan(x.scalar(Double.POSITIVE_INFINITY)).select(largest, x.scalar(0));
        return x.sub(shift).exp().reduce(Fold.SUM, axes).log().add(shift);
    }

    private static Term position(Call call, boolean ofLargest) {
        // NaN sorts as the largest, and negation keeps it the winner among the smallest too, as numpy has it.
        boolean negated = !ofLargest && call.input(0).elementType().isFloat();
        boolean descending = ofLargest || negated;
        Term x = negated ? call.input(0).neg() : call.input(0);
        int axis = call.axis(0, x);
        if (!call.attributes().flag("select_last_index", false)) {
            return keptIfAsked(call, x.argSort(axis, descending, 1), axis);
        }
        Term fromEnd = x.reverse(axis).argSort(axis, descending, 1);
        return keptIfAsked(call, fromEnd.scalar(x.extent(axis) - 1).sub(fromEnd), axis);
    }
}
