package dev.tensite.core.composite;

import dev.tensite.ElementType;
import dev.tensite.TensorType;
import dev.tensite.core.graph.Shapes;
import dev.tensite.core.trace.Composite;
import dev.tensite.core.trace.Term;
import dev.tensite.program.Ints;
import java.util.List;

/**
 * Resamples an axis: each result is a weighted sum of two elements along it. Operands are {@code x}, {@code indices [2, N]}
 * as a gather takes them, and {@code weights [2, N]}.
 */
public record Interpolate(int axis) implements Composite {
    public static final String ID = "interpolate";

    public static Term of(Term x, int axis, Term indices, Term weights) {
        return x.trace().apply(new Interpolate(Shapes.axis(axis, x.rank())), x, indices, weights);
    }

    @Override
    public String id() {
        return ID;
    }

    @Override
    public String signature() {
        return ID + axis;
    }

    @Override
    public TensorType resultType(List<TensorType> operands) {
        TensorType weights = operands.get(2);
        TensorType x = Checks.floats(this, List.of(operands.getFirst(), weights));
        boolean pairs = weights.rank() == 2
                && weights.extent(0) == 2
                && operands.get(1).equals(weights.with(ElementType.INT64));
        Checks.require(pairs && axis < x.rank(), this, operands, "needs two indices and two weights for each result");
        return TensorType.of(x.elementType(), Shapes.splice(x.shape(), axis, axis + 1, weights.extent(1)));
    }

    @Override
    public Term decompose(List<Term> operands) {
        return weighted(operands, 0).add(weighted(operands, 1));
    }

    private Term weighted(List<Term> operands, int tap) {
        Term x = operands.getFirst();
        int[] along = Ints.repeat(1, x.rank() - axis).toArray();
        along[0] = operands.get(1).extent(1);
        Term picked = x.gather(axis, operands.get(1).slice(0, tap, tap + 1).squeeze(0));
        return picked.mul(operands.get(2).slice(0, tap, tap + 1).reshape(along));
    }

    @Override
    public long work(List<TensorType> operands, TensorType result) {
        return 3 * result.size();
    }
}
