package dev.tensite.core.reference;

import dev.tensite.UnsupportedException;
import dev.tensite.program.Elementwise.Binary;
import dev.tensite.program.Elementwise.Compare;
import dev.tensite.program.Elementwise.Unary;
import dev.tensite.program.Fold;

/**
 * Computes every float type in double. A double has over twice the digits of the narrower types, so rounding a sum,
 * product, quotient or root of theirs a second time gives the correctly rounded result.
 */
final class FloatArithmetic implements Arithmetic {
    @Override
    public long unary(Unary function, long word) {
        double x = real(word);
        double result = switch (function) {
            case NEG -> -x;
            case ABS -> Math.abs(x);
            case FLOOR -> Math.floor(x);
            case ROUND -> Math.rint(x);
            case SQRT -> Math.sqrt(x);
            case EXP -> Math.exp(x);
            case EXPM1 -> Math.expm1(x);
            case LOG -> Math.log(x);
            case LOG1P -> Math.log1p(x);
            case SIN -> Math.sin(x);
            case COS -> Math.cos(x);
            case ATAN -> Math.atan(x);
            case TANH -> Math.tanh(x);
            case ERF -> ErrorFunction.erf(x);
            case SIGMOID -> sigmoid(x);
            case NOT -> throw new UnsupportedException("not takes bool or integers, but was given floats");
        };
        return word(result);
    }

    @Override
    public long binary(Binary function, long left, long right) {
        double x = real(left);
        double y = real(right);
        double result = switch (function) {
            case ADD -> x + y;
            case SUB -> x - y;
            case MUL -> x * y;
            case DIV -> x / y;
            case REM -> x % y;
            case POW -> pow(x, y);
            case MIN -> Math.min(x, y);
            case MAX -> Math.max(x, y);
            case AND, OR, XOR, SHIFT_LEFT, SHIFT_RIGHT ->
                throw new UnsupportedException(function.id() + " takes integers, but was given floats");
        };
        return word(result);
    }

    @Override
    public boolean compare(Compare relation, long left, long right) {
        return switch (relation) {
            case EQUAL -> real(left) == real(right);
            case LESS -> real(left) < real(right);
            case LESS_EQUAL -> real(left) <= real(right);
        };
    }

    @Override
    public long identity(Fold fold) {
        return switch (fold) {
            case SUM -> word(0);
            case PRODUCT -> word(1);
            case MIN -> word(Double.POSITIVE_INFINITY);
            case MAX -> word(Double.NEGATIVE_INFINITY);
        };
    }

    @Override
    public long sortKey(long word) {
        if (Double.isNaN(real(word))) {
            return Long.MAX_VALUE;
        }
        return word < 0 ? -(word & Long.MAX_VALUE) : word;
    }

    @Override
    public void multiplyAdd(long[] sums, long scale, long[] row, int count) {
        double factor = real(scale);
        for (int i = 0; i < count; i++) {
            sums[i] = word(real(sums[i]) + factor * real(row[i]));
        }
    }

    /** The exponential is never of a positive number, so it cannot overflow. */
    private static double sigmoid(double x) {
        double small = Math.exp(-Math.abs(x));
        return (x < 0 ? small : 1) / (1 + small);
    }

    /** Java gives NaN in the cases where C gives 1. */
    private static double pow(double base, double exponent) {
        return base == 1 || (base == -1 && Double.isInfinite(exponent)) ? 1 : Math.pow(base, exponent);
    }

    private static double real(long word) {
        return Double.longBitsToDouble(word);
    }

    private static long word(double real) {
        return Double.doubleToRawLongBits(real);
    }
}
