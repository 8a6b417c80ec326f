package dev.tensite.formats.onnx.algebra;

import dev.tensite.BadRequestException;
import dev.tensite.ElementType;
import dev.tensite.core.trace.Term;
import dev.tensite.formats.onnx.graph.Call;
import dev.tensite.formats.onnx.indexing.Axes;
import dev.tensite.program.Fold;
import java.util.Arrays;
import java.util.List;

/**
 * Gaussian elimination with partial pivoting, as a loop over the columns. Rows are marked as used rather than swapped,
 * so every trip is the same program.
 */
final class Determinant {
    private Determinant() {}

    static Term apply(Call call) {
        Term x = Axes.ofRankAtLeast(call.input(0), 2, "the input");
        int order = x.extent(-1);
        int[] batch = Arrays.copyOf(x.shape(), x.rank() - 2);
        Term matrices = Axes.merge(x, 0, batch.length);
        if (x.extent(-2) != order) {
            throw new BadRequestException(x + " holds no square matrices");
        }
        Term ones = x.scalar(1).broadcastTo(matrices.extent(0), 1, 1);
        if (order == 0) {
            return ones.reshape(batch);
        }
        Term unused = call.trace().scalar(ElementType.BOOL, 1).broadcastTo(matrices.extent(0), order, 1);
        return call.trace()
                .loop(
                        order,
                        List.of(matrices, unused, ones),
                        List.of(call.trace().iota(order)),
                        false,
                        Determinant::eliminate)
                .orElseThrow()
                .get(2)
                .reshape(batch);
    }

    private static List<Term> eliminate(List<Term> state, List<Term> slices) {
        Term matrices = state.get(0);
        Term unused = state.get(1);
        Term zero = matrices.scalar(0);
        Term column = matrices.gather(2, slices.getFirst().reshape(1));
        Term chosen = unused.select(column.abs(), zero.sub(1)).argSort(1, true, 1);
        Term rows = Axes.positions(column, 1);
        Term isChosen = rows.equalTo(chosen);
        Term pivot = isChosen.select(column, zero).reduce(Fold.SUM, 1);
        Term pivotRow = isChosen.select(matrices, zero).reduce(Fold.SUM, 1);
        Term remaining = unused.and(isChosen.not());
        Term factors = remaining.and(pivot.equalTo(zero).not()).select(column.div(pivot), zero);
        // Moving the pivot's row up past each unused row changes the sign once.
        Term sign = unused.and(rows.lessThan(chosen))
                .select(zero.sub(1), zero.add(1))
                .reduce(Fold.PRODUCT, 1);
        return List.of(
                matrices.sub(factors.mul(pivotRow)),
                remaining,
                state.get(2).mul(pivot).mul(sign));
    }
}
