package dev.tensite.core.composite;

import dev.tensite.TensorType;
import dev.tensite.core.trace.Composite;
import dev.tensite.core.trace.Term;
import java.util.List;

/**
 * Normalises rows along the last axis, then scales and shifts them. Operands are {@code x [..., N]}, {@code scale [N]}
 * and {@code bias [N]}.
 *
 * @param centred whether the mean is subtracted first; if not, this is RMS normalisation
 */
public record LayerNorm(double epsilon, boolean centred) implements Composite {
    public static final String ID = "layer_norm";

    /** Normalises with neither scale nor bias. A later rewrite absorbs those that follow. */
    public static Term of(Term x, double epsilon, boolean centred) {
        return of(x, filled(x, 1), filled(x, 0), epsilon, centred);
    }

    public static Term of(Term x, Term scale, Term bias, double epsilon, boolean centred) {
        return x.trace().apply(new LayerNorm(epsilon, centred), x, scale, bias);
    }

    /** A constant row for {@code x}, to stand for a scale or bias that is absent. */
    public static Term filled(Term x, double value) {
        return x.scalar(value).broadcastTo(x.extent(-1));
    }

    @Override
    public String id() {
        return ID;
    }

    @Override
    public String signature() {
        return ID + centred + Double.doubleToLongBits(epsilon);
    }

    @Override
    public TensorType resultType(List<TensorType> operands) {
        TensorType x = Checks.floats(this, operands);
        Checks.require(x.rank() > 0, this, operands, "needs rows");
        TensorType row = TensorType.of(x.elementType(), x.extent(-1));
        Checks.require(
                row.equals(operands.get(1)) && row.equals(operands.get(2)),
                this,
                operands,
                "needs a scale and a bias as long as a row");
        return x;
    }

    @Override
    public Term decompose(List<Term> operands) {
        Term x = operands.getFirst().widened();
        Term deviation = centred ? x.sub(x.mean(-1)) : x;
        return deviation
                .div(deviation.mul(deviation).mean(-1).add(epsilon).sqrt())
                .mul(operands.get(1).widened())
                .add(operands.get(2).widened())
                .cast(operands.getFirst().elementType());
    }

    @Override
    public long work(List<TensorType> operands, TensorType result) {
        return 7 * result.size();
    }
}
