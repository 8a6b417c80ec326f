package dev.tensite;

import org.osgi.annotation.versioning.ProviderType;

/**
 * A tensor inside a {@link Formula}: its type and shape are known, its elements are not. Valid only while the lambda
 * runs.
 *
 * <p>Elementwise operations broadcast as numpy does. Both operands must have one element type; a plain number takes the
 * type of this expression and must be whole and in range if that is an integer type. Negative axes count from the end.
 * Operands that do not fit throw {@link BadRequestException}.
 */
@ProviderType
public interface Expr extends Operand {
    /** Makes an expression of a constant, for use on the left of an operation. */
    Expr constant(Tensor value);

    /** One extent may be -1, and is then inferred. */
    Expr reshape(int... shape);

    /** Converts as {@link Tensor#cast} does. */
    Expr cast(ElementType type);

    /** Axis {@code i} of the result is axis {@code order[i]} of this. With no order given, reverses the axes. */
    Expr transpose(int... order);

    /** Keeps {@code from} up to but not including {@code to}. Negative positions count from the end; both are clamped. */
    Expr slice(int axis, int from, int to);

    Expr add(Operand other);

    Expr add(double number);

    Expr sub(Operand other);

    Expr sub(double number);

    Expr mul(Operand other);

    Expr mul(double number);

    /** Integer division truncates, and gives 0 for a divisor of 0. */
    Expr div(Operand other);

    Expr div(double number);

    /** The remainder with the sign of the dividend, as Java's {@code %}. */
    Expr rem(Operand other);

    Expr rem(double number);

    Expr pow(Operand exponent);

    Expr pow(double exponent);

    Expr neg();

    Expr sqrt();

    Expr exp();

    Expr sin();

    Expr cos();

    Expr clip(double low, double high);

    Expr relu();

    Expr sigmoid();

    Expr softmax(int axis);

    /** Sums over the axes and drops them. With no axis given, all are summed to a scalar. */
    Expr sum(int... axes);

    Expr mean(int... axes);

    Expr min(int... axes);

    Expr max(int... axes);

    /** The Euclidean norm over the axes. */
    Expr norm(int... axes);

    /** Inserts an axis of extent 1, which lets a reduced expression broadcast against its source. */
    Expr unsqueeze(int axis);

    /** The inner product along the last axis, which must have one extent on both sides. Other axes broadcast. */
    Expr dot(Operand other);

    /** The matrix product as in numpy: leading axes broadcast, and a vector is a row on the left, a column on the right. */
    Expr matmul(Operand other);
}
