package dev.tensite.core.composite;

import dev.tensite.TensorType;
import dev.tensite.core.trace.Composite;
import dev.tensite.core.trace.Term;
import dev.tensite.program.Fold;
import java.util.List;

/** For each line of {@code x [N, C, L]}, the sum of its squared distances from its element of {@code centre [N, C, 1]}. */
public record SquaredDeviation() implements Composite {
    public static final String ID = "squared_deviation";

    @Override
    public String id() {
        return ID;
    }

    @Override
    public TensorType resultType(List<TensorType> operands) {
        TensorType x = Checks.floats(this, operands);
        TensorType centre = operands.get(1);
        Checks.require(
                x.rank() == 3 && centre.equals(TensorType.of(x.elementType(), x.extent(0), x.extent(1), 1)),
                this,
                operands,
                "needs three axes, and a centre for each line");
        return centre;
    }

    @Override
    public Term decompose(List<Term> operands) {
        Term x = operands.getFirst();
        Term deviation = x.widened().sub(operands.get(1).widened());
        return deviation.mul(deviation).reduce(Fold.SUM, 2).cast(x.elementType());
    }

    @Override
    public long work(List<TensorType> operands, TensorType result) {
        return 3 * operands.getFirst().size();
    }
}
