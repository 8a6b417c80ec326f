package dev.tensite.cpu.pipeline;

import dev.tensite.ElementType;
import dev.tensite.cpu.memory.Placed;
import org.jspecify.annotations.Nullable;

/**
 * An expression with its element type.
 *
 * @param exact the same values as floats, for integers that are known to fit; it lets quantised arithmetic, which is
 *     stated in int32, stay on vector kernels
 * @param bound no value of {@code exact} is larger in size
 */
public record Typed(
        Expression expression, ElementType type, @Nullable Expression exact, long bound) {
    /** Floats hold every whole number up to this. */
    public static final long EXACT_LIMIT = 1 << 24;

    public static Typed of(Placed operand) {
        return of(Expression.of(operand), operand.type());
    }

    public static Typed of(Expression expression, ElementType type) {
        boolean small = !type.isFloat() && !expression.wide;
        return new Typed(expression, type, small ? expression : null, small ? 1L << (8 * type.byteSize()) : 0);
    }

    /** Whole numbers of a wide integer type that can hold them, computed as floats. */
    public static Typed exactly(Expression floats, ElementType type, long bound) {
        return new Typed(Casts.toLongs(floats), type, floats, bound);
    }

    /** A float result, rounded to a type that is stored as floats. */
    public static Typed rounded(Expression floats, ElementType type) {
        return of(Casts.narrow(floats, type), type);
    }
}
