package dev.tensite.core.composite;

import dev.tensite.TensorType;
import dev.tensite.core.trace.Composite;
import dev.tensite.core.trace.Term;
import dev.tensite.program.Elementwise;
import dev.tensite.program.Elementwise.Unary;
import java.util.List;

/** The Gaussian error linear unit, exact or in its tanh approximation. It can be a step of a {@link Chain}. */
public record Gelu(boolean approximate) implements Composite, Elementwise {
    public static final String ID = "gelu";

    /** The factors of the approximation {@code tanh(SCALE * (x + CUBIC * x^3))}. */
    public static final double SCALE = Math.sqrt(2 / Math.PI);

    public static final double CUBIC = 0.044715;

    public static Term of(Term x, boolean approximate) {
        return x.trace().apply(new Gelu(approximate), x);
    }

    @Override
    public String id() {
        return ID;
    }

    @Override
    public String signature() {
        return ID + approximate;
    }

    @Override
    public TensorType resultType(List<TensorType> operands) {
        return Checks.floats(this, operands);
    }

    @Override
    public Term decompose(List<Term> operands) {
        Term x = operands.getFirst().widened();
        Term gate = approximate
                ? x.add(x.mul(x).mul(x).mul(CUBIC)).mul(SCALE).tanh()
                : x.mul(Math.sqrt(0.5)).map(Unary.ERF);
        return x.mul(0.5).mul(gate.add(1)).cast(operands.getFirst().elementType());
    }

    @Override
    public long work(List<TensorType> operands, TensorType result) {
        return 5 * result.size();
    }
}
