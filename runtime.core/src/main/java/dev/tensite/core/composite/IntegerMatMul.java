package dev.tensite.core.composite;

import dev.tensite.ElementType;
import dev.tensite.TensorType;
import dev.tensite.core.graph.Shapes;
import dev.tensite.core.graph.TypeRules;
import dev.tensite.core.graph.Work;
import dev.tensite.core.trace.Composite;
import dev.tensite.core.trace.Term;
import dev.tensite.program.MatMul;
import java.util.List;

/**
 * The int32 product {@code (a - aZero) x (b - bZero)} of 8-bit matrices. Operands are {@code a}, {@code b}, {@code
 * aZero} and {@code bZero}; each zero point has its matrix's type and broadcasts to it without enlarging it.
 */
public record IntegerMatMul() implements Composite {
    public static final String ID = "integer_matmul";

    public static Term of(Term a, Term b, Term aZero, Term bZero) {
        return a.trace().apply(new IntegerMatMul(), a, b, aZero, bZero);
    }

    @Override
    public String id() {
        return ID;
    }

    @Override
    public TensorType resultType(List<TensorType> operands) {
        for (int side = 0; side < 2; side++) {
            ElementType type = operands.get(side).elementType();
            TensorType zero = operands.get(side + 2);
            Checks.require(type.isInteger() && type.byteSize() == 1, this, operands, "needs 8-bit integers");
            Checks.require(
                    zero.elementType() == type && Shapes.fitsInto(zero, operands.get(side)),
                    this,
                    operands,
                    "has a zero point that does not fit its matrix");
        }
        return TypeRules.resultOf(
                new MatMul(),
                List.of(operands.get(0).with(ElementType.INT32), operands.get(1).with(ElementType.INT32)));
    }

    @Override
    public Term decompose(List<Term> operands) {
        return centred(operands.get(0), operands.get(2)).matmul(centred(operands.get(1), operands.get(3)));
    }

    private static Term centred(Term matrix, Term zero) {
        return matrix.cast(ElementType.INT32).sub(zero.cast(ElementType.INT32));
    }

    @Override
    public long work(List<TensorType> operands, TensorType result) {
        return Work.of(new MatMul(), operands, result);
    }
}
