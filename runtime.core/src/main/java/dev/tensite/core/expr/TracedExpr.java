package dev.tensite.core.expr;

import dev.tensite.BadRequestException;
import dev.tensite.ElementType;
import dev.tensite.Expr;
import dev.tensite.Operand;
import dev.tensite.Tensor;
import dev.tensite.TensorType;
import dev.tensite.core.composite.Softmax;
import dev.tensite.core.graph.Shapes;
import dev.tensite.core.trace.Term;
import dev.tensite.core.trace.Trace;
import dev.tensite.program.Elementwise.Binary;
import dev.tensite.program.Elementwise.Unary;
import dev.tensite.program.Fold;
import java.util.Arrays;
import java.util.function.Function;

/** An expression, which is a term with the conveniences and the checks that the user API promises. */
public record TracedExpr(Term term, Callees callees) implements Expr {
    /** Makes a term of another operand of the same formula. */
    public Term termOf(Operand operand) {
        Trace trace = term.trace();
        return switch (operand) {
            case TracedExpr expr -> trace.own(expr.term);
            case Tensor tensor -> trace.constant(trace.scope().capture(tensor));
            default -> throw new BadRequestException("an operand must be a tensor or an expression of this formula");
        };
    }

    public Expr with(Term other) {
        return new TracedExpr(other, callees);
    }

    @Override
    public TensorType type() {
        return term.type();
    }

    @Override
    public Expr constant(Tensor value) {
        return with(termOf(value));
    }

    @Override
    public Expr reshape(int... shape) {
        return with(term.reshape(shape));
    }

    @Override
    public Expr cast(ElementType type) {
        return with(term.cast(type));
    }

    @Override
    public Expr transpose(int... order) {
        int[] reversed = new int[rank()];
        Arrays.setAll(reversed, axis -> rank() - 1 - axis);
        return with(term.transpose(order.length == 0 ? reversed : order));
    }

    @Override
    public Expr slice(int axis, int from, int to) {
        int extent = term.extent(axis);
        int start = Math.clamp(from < 0 ? (long) from + extent : from, 0, extent);
        return with(term.slice(axis, start, Math.clamp(to < 0 ? (long) to + extent : to, start, extent)));
    }

    @Override
    public Expr unsqueeze(int axis) {
        return with(term.unsqueeze(axis));
    }

    @Override
    public Expr add(Operand other) {
        return with(term.add(termOf(other)));
    }

    @Override
    public Expr add(double number) {
        return with(term.add(number(number)));
    }

    @Override
    public Expr sub(Operand other) {
        return with(term.sub(termOf(other)));
    }

    @Override
    public Expr sub(double number) {
        return with(term.sub(number(number)));
    }

    @Override
    public Expr mul(Operand other) {
        return with(term.mul(termOf(other)));
    }

    @Override
    public Expr mul(double number) {
        return with(term.mul(number(number)));
    }

    @Override
    public Expr div(Operand other) {
        return with(term.div(termOf(other)));
    }

    @Override
    public Expr div(double number) {
        return with(term.div(number(number)));
    }

    @Override
    public Expr rem(Operand other) {
        return with(term.zip(Binary.REM, termOf(other)));
    }

    @Override
    public Expr rem(double number) {
        return with(term.zip(Binary.REM, number(number)));
    }

    @Override
    public Expr pow(Operand exponent) {
        return with(term.zip(Binary.POW, termOf(exponent)));
    }

    @Override
    public Expr pow(double exponent) {
        return with(term.zip(Binary.POW, number(exponent)));
    }

    @Override
    public Expr neg() {
        return with(term.neg());
    }

    @Override
    public Expr sqrt() {
        return with(term.sqrt());
    }

    @Override
    public Expr exp() {
        return with(term.exp());
    }

    @Override
    public Expr sin() {
        return with(term.map(Unary.SIN));
    }

    @Override
    public Expr cos() {
        return with(term.map(Unary.COS));
    }

    @Override
    public Expr clip(double low, double high) {
        if (!(low <= high)) {
            throw new BadRequestException("clip needs low <= high, not " + low + " and " + high);
        }
        Term raised = low == Double.NEGATIVE_INFINITY ? term : term.max(number(low));
        return with(high == Double.POSITIVE_INFINITY ? raised : raised.min(number(high)));
    }

    @Override
    public Expr relu() {
        return with(term.max(0));
    }

    @Override
    public Expr sigmoid() {
        return with(term.sigmoid());
    }

    @Override
    public Expr softmax(int axis) {
        return with(Softmax.of(term, axis));
    }

    @Override
    public Expr sum(int... axes) {
        return over(axes, chosen -> term.reduce(Fold.SUM, chosen));
    }

    @Override
    public Expr mean(int... axes) {
        return over(axes, term::mean);
    }

    @Override
    public Expr min(int... axes) {
        return over(axes, chosen -> term.reduce(Fold.MIN, chosen));
    }

    @Override
    public Expr max(int... axes) {
        return over(axes, chosen -> term.reduce(Fold.MAX, chosen));
    }

    @Override
    public Expr norm(int... axes) {
        Term wide = term.widened();
        return over(axes, chosen -> wide.mul(wide).reduce(Fold.SUM, chosen).sqrt())
                .cast(elementType());
    }

    @Override
    public Expr dot(Operand other) {
        Term right = termOf(other);
        if (rank() == 0 || right.rank() == 0 || term.extent(-1) != right.extent(-1)) {
            throw new BadRequestException("dot of " + type() + " and " + right + " needs last axes of one extent");
        }
        // A product never holds the broadcast of both sides, as a multiplication and a sum would.
        return right.rank() == 1
                ? with(term.matmul(right))
                : with(term.unsqueeze(-2).matmul(right.unsqueeze(-1)).squeeze(-1, -2));
    }

    @Override
    public Expr matmul(Operand other) {
        return with(term.matmul(termOf(other)));
    }

    private Expr over(int[] axes, Function<int[], Term> reduction) {
        int[] chosen = axes.length == 0 ? Shapes.range(0, rank()) : axes;
        return with(reduction.apply(chosen).squeeze(chosen));
    }

    private Term number(double value) {
        ElementType type = elementType();
        boolean exact = type.isFloat()
                || Tensor.scalar(value).cast(type).cast(ElementType.FLOAT64).toDoubleArray()[0] == value;
        if (!exact) {
            throw new BadRequestException(value + " is no " + type + "; cast the expression to a float type first");
        }
        return term.scalar(value);
    }

    @Override
    public String toString() {
        return type().toString();
    }
}
