package dev.tensite.cpu.pipeline;

import dev.tensite.ElementType;
import dev.tensite.UnsupportedException;
import dev.tensite.cpu.kernel.Scalars;
import dev.tensite.program.Elementwise.Binary;
import dev.tensite.program.Elementwise.Compare;
import dev.tensite.program.Elementwise.Unary;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/** Scalar functions on longs that hold integers, extended as their type says, or the bits of doubles. */
public final class Words {
    private Words() {}

    /** Returns null for a function that is not here. The result ignores its second operand. */
    static @Nullable LongBinaryOperator unary(Unary function, ElementType type) {
        if (type.isFloat()) {
            DoubleUnaryOperator real = unaryReal(function);
            return real == null ? null : (x, _) -> word(real.applyAsDouble(real(x)));
        }
        return switch (function) {
            case NEG -> (x, _) -> wrap(-x, type);
            case ABS -> (x, _) -> type.isUnsigned() ? x : wrap(Math.abs(x), type);
            case NOT -> (x, _) -> wrap(~x, type);
            default -> null;
        };
    }

    private static @Nullable DoubleUnaryOperator unaryReal(Unary function) {
        return switch (function) {
            case NEG -> x -> -x;
            case ABS -> Math::abs;
            case FLOOR -> Math::floor;
            case ROUND -> Math::rint;
            case SQRT -> Math::sqrt;
            case EXP -> Math::exp;
            case LOG -> Math::log;
            case SIN -> Math::sin;
            case COS -> Math::cos;
            case TANH -> Math::tanh;
            default -> null;
        };
    }

    public static LongBinaryOperator binary(Binary function, ElementType type) {
        if (type.isFloat()) {
            DoubleBinaryOperator real = binaryReal(function);
            return (x, y) -> word(real.applyAsDouble(real(x), real(y)));
        }
        boolean unsigned = type.isUnsigned();
        int bits = 8 * type.byteSize();
        return switch (function) {
            case ADD -> (x, y) -> wrap(x + y, type);
            case SUB -> (x, y) -> wrap(x - y, type);
            case MUL -> (x, y) -> wrap(x * y, type);
            case DIV -> (x, y) -> y == 0 ? 0 : wrap(unsigned ? Long.divideUnsigned(x, y) : x / y, type);
            case REM -> (x, y) -> y == 0 ? 0 : unsigned ? Long.remainderUnsigned(x, y) : x % y;
            case POW -> (x, y) -> !unsigned && y < 0 && Math.abs(x) != 1 ? 0 : wrap(power(x, y), type);
            case MIN -> (x, y) -> order(x, y, unsigned) <= 0 ? x : y;
            case MAX -> (x, y) -> order(x, y, unsigned) >= 0 ? x : y;
            case AND -> (x, y) -> x & y;
            case OR -> (x, y) -> x | y;
            case XOR -> (x, y) -> x ^ y;
            case SHIFT_LEFT -> (x, y) -> y < 0 || y >= bits ? 0 : wrap(x << y, type);
            case SHIFT_RIGHT ->
                unsigned ? (x, y) -> y < 0 || y >= bits ? 0 : x >>> y : (x, y) -> x >> (y < 0 || y >= bits ? 63 : y);
        };
    }

    private static DoubleBinaryOperator binaryReal(Binary function) {
        return switch (function) {
            case ADD -> Double::sum;
            case SUB -> (x, y) -> x - y;
            case MUL -> (x, y) -> x * y;
            case DIV -> (x, y) -> x / y;
            case REM -> (x, y) -> x % y;
            case POW -> Scalars::pow;
            case MIN -> Math::min;
            case MAX -> Math::max;
            default -> throw new UnsupportedException(function.id() + " does not take floats");
        };
    }

    static WideKernels.ToFloat compare(Compare relation, ElementType type) {
        boolean unsigned = type.isUnsigned();
        return switch (relation) {
            case EQUAL -> type.isFloat() ? (x, y) -> real(x) == real(y) ? 1 : 0 : (x, y) -> x == y ? 1 : 0;
            case LESS ->
                type.isFloat() ? (x, y) -> real(x) < real(y) ? 1 : 0 : (x, y) -> order(x, y, unsigned) < 0 ? 1 : 0;
            case LESS_EQUAL ->
                type.isFloat() ? (x, y) -> real(x) <= real(y) ? 1 : 0 : (x, y) -> order(x, y, unsigned) <= 0 ? 1 : 0;
        };
    }

    /** Drops the bits that an integer type does not have, and extends the rest. */
    static long wrap(long value, ElementType type) {
        int spare = 64 - 8 * type.byteSize();
        return type.isUnsigned() ? value << spare >>> spare : value << spare >> spare;
    }

    static double real(long word) {
        return Double.longBitsToDouble(word);
    }

    static long word(double real) {
        return Double.doubleToRawLongBits(real);
    }

    private static int order(long x, long y, boolean unsigned) {
        return unsigned ? Long.compareUnsigned(x, y) : Long.compare(x, y);
    }

    private static long power(long base, long exponent) {
        long result = 1;
        for (int bit = 63 - Long.numberOfLeadingZeros(exponent); bit >= 0; bit--) {
            result *= (exponent >>> bit & 1) == 0 ? result : result * base;
        }
        return result;
    }
}
