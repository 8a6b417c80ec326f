package dev.tensite.core.reference;

import dev.tensite.ElementType;
import dev.tensite.UnsupportedException;
import dev.tensite.program.Elementwise.Binary;
import dev.tensite.program.Elementwise.Compare;
import dev.tensite.program.Elementwise.Unary;
import dev.tensite.program.Fold;

/** Computes integers and bools in 64 bits. Storing a result drops its high bits, which is wrapping. */
final class IntegerArithmetic implements Arithmetic {
    private final boolean unsigned;
    private final int width;
    private final long ones;

    /** Bool is an unsigned integer of one bit. */
    IntegerArithmetic(ElementType type) {
        unsigned = type.isUnsigned() || type == ElementType.BOOL;
        width = type == ElementType.BOOL ? 1 : 8 * type.byteSize();
        ones = -1L >>> (64 - width);
    }

    @Override
    public long unary(Unary function, long word) {
        return switch (function) {
            case NEG -> -word;
            case ABS -> unsigned ? word : Math.abs(word);
            case NOT -> word ^ ones;
            default -> throw new UnsupportedException(function.id() + " takes floats, but was given integers");
        };
    }

    @Override
    public long binary(Binary function, long left, long right) {
        return switch (function) {
            case ADD -> left + right;
            case SUB -> left - right;
            case MUL -> left * right;
            case DIV -> right == 0 ? 0 : quotient(left, right);
            case REM -> right == 0 ? 0 : left - quotient(left, right) * right;
            case POW -> power(left, right);
            case MIN -> sortKey(left) <= sortKey(right) ? left : right;
            case MAX -> sortKey(left) >= sortKey(right) ? left : right;
            case AND -> left & right;
            case OR -> left | right;
            case XOR -> left ^ right;
            case SHIFT_LEFT -> shiftsAllOut(right) ? 0 : left << right;
            case SHIFT_RIGHT -> shiftRight(left, right);
        };
    }

    @Override
    public boolean compare(Compare relation, long left, long right) {
        return switch (relation) {
            case EQUAL -> left == right;
            case LESS -> sortKey(left) < sortKey(right);
            case LESS_EQUAL -> sortKey(left) <= sortKey(right);
        };
    }

    @Override
    public long identity(Fold fold) {
        return switch (fold) {
            case SUM -> 0;
            case PRODUCT -> 1;
            case MIN -> unsigned ? ones : ones >>> 1;
            case MAX -> unsigned ? 0 : ~(ones >>> 1);
        };
    }

    @Override
    public long sortKey(long word) {
        return unsigned ? word ^ Long.MIN_VALUE : word;
    }

    @Override
    public void multiplyAdd(long[] sums, long scale, long[] row, int count) {
        for (int i = 0; i < count; i++) {
            sums[i] += scale * row[i];
        }
    }

    private long quotient(long dividend, long divisor) {
        return unsigned ? Long.divideUnsigned(dividend, divisor) : dividend / divisor;
    }

    private long power(long base, long exponent) {
        if (!unsigned && exponent < 0 && base != 1 && base != -1) {
            return 0;
        }
        long result = 1;
        long square = base;
        for (long bits = exponent; bits != 0; bits >>>= 1) {
            if ((bits & 1) != 0) {
                result *= square;
            }
            square *= square;
        }
        return result;
    }

    private boolean shiftsAllOut(long distance) {
        return distance < 0 || distance >= width;
    }

    private long shiftRight(long word, long distance) {
        if (unsigned) {
            return shiftsAllOut(distance) ? 0 : word >>> distance;
        }
        return word >> (shiftsAllOut(distance) ? 63 : distance);
    }
}
