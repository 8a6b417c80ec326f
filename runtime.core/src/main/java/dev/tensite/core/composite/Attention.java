package dev.tensite.core.composite;

import dev.tensite.TensorType;
import dev.tensite.core.graph.Shapes;
import dev.tensite.core.graph.TypeRules;
import dev.tensite.core.trace.Composite;
import dev.tensite.core.trace.Term;
import dev.tensite.program.MatMul;
import java.util.List;

/**
 * {@code softmax(scale * (queries x keys) + mask) x values}. Operands are queries {@code [..., M, D]}, keys that are
 * already transposed {@code [..., D, N]}, values {@code [..., N, E]} and optionally a mask that broadcasts to the scores
 * without enlarging them. Leading axes broadcast as in {@link MatMul}. Front ends emit the parts; a rewrite forms this.
 *
 * @param replaces whether an element of the mask that is at most {@link #REPLACING} takes the place of its score
 * @param guarded whether weights that are NaN become zero, as they must for a query that sees no key
 */
public record Attention(double scale, boolean replaces, boolean guarded) implements Composite {
    public static final String ID = "attention";

    /** Adding any usual score to such a number leaves it as it is. */
    public static final float REPLACING = -0x1p100f;

    public Attention(double scale) {
        this(scale, false, false);
    }

    @Override
    public String id() {
        return ID;
    }

    @Override
    public TensorType resultType(List<TensorType> operands) {
        Checks.floats(this, operands);
        TensorType scores = TypeRules.resultOf(new MatMul(), operands.subList(0, 2));
        Checks.require(
                operands.size() == 3 || Shapes.fitsInto(operands.get(3), scores),
                this,
                operands,
                "has a mask that does not fit the scores");
        return TypeRules.resultOf(new MatMul(), List.of(scores, operands.get(2)));
    }

    @Override
    public Term decompose(List<Term> operands) {
        Term scores = operands.get(0).matmul(operands.get(1)).mul(scale);
        Term weights = Softmax.of(operands.size() > 3 ? masked(scores, operands.get(3)) : scores, -1);
        return (guarded ? weights.equalTo(weights).select(weights, weights.scalar(0)) : weights)
                .matmul(operands.get(2));
    }

    private Term masked(Term scores, Term mask) {
        Term sums = scores.add(mask);
        return replaces ? mask.atMost(mask.scalar(REPLACING)).select(mask, sums) : sums;
    }

    @Override
    public long work(List<TensorType> operands, TensorType result) {
        TensorType keys = operands.get(1);
        long rows = result.size() / Math.max(1, result.extent(-1));
        return (long) Math.min(2.0 * (double) rows * keys.extent(-1) * (keys.extent(-2) + result.extent(-1)), 0x1p61);
    }
}
