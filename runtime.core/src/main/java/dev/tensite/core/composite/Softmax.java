package dev.tensite.core.composite;

import dev.tensite.TensorType;
import dev.tensite.core.graph.Shapes;
import dev.tensite.core.trace.Composite;
import dev.tensite.core.trace.Term;
import dev.tensite.program.Fold;
import java.util.List;

/** {@code exp(x - max) / sum} along an axis. A row of minus infinities gives NaN. */
public record Softmax(int axis) implements Composite {
    public static final String ID = "softmax";

    public static Term of(Term x, int axis) {
        return x.trace().apply(new Softmax(Shapes.axis(axis, x.rank())), x);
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
        return Checks.floats(this, operands);
    }

    @Override
    public Term decompose(List<Term> operands) {
        Term x = operands.getFirst().widened();
        Term powers = x.sub(x.reduce(Fold.MAX, axis)).exp();
        return powers.div(powers.reduce(Fold.SUM, axis))
                .cast(operands.getFirst().elementType());
    }

    @Override
    public long work(List<TensorType> operands, TensorType result) {
        return 5 * result.size();
    }
}
