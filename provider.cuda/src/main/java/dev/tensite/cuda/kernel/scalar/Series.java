package dev.tensite.cuda.kernel.scalar;

import dev.tensite.cuda.ptx.Type;
import dev.tensite.cuda.ptx.Val;
import java.util.function.IntToDoubleFunction;

/** Polynomials, for float32 and float64 from one source. */
final class Series {
    private Series() {}

    /** The sum of {@code coefficient(n) * x^n} for n from 0, by Horner's rule. */
    static Val sum(Val x, int terms, IntToDoubleFunction coefficient) {
        Val sum = x.like(coefficient.applyAsDouble(terms - 1));
        for (int n = terms - 2; n >= 0; n--) {
            sum = x.mulAdd(sum, x.like(coefficient.applyAsDouble(n)));
        }
        return sum;
    }

    static double factorial(int n) {
        return n < 2 ? 1 : n * factorial(n - 1);
    }

    /** -1 to the power of n. */
    static double sign(int n) {
        return n % 2 == 0 ? 1 : -1;
    }

    /** The first number if the value is a float32, else the second. */
    static int byPrecision(Val x, int forSingle, int forDouble) {
        return x.type() == Type.F32 ? forSingle : forDouble;
    }

    /** The stored bits of the value's significand. */
    static int fractionBits(Val x) {
        return byPrecision(x, 23, 52);
    }

    static int exponentBias(Val x) {
        return byPrecision(x, 127, 1023);
    }

    /** What a constant, given as the sum of two doubles, loses when its first part is rounded to the value's type. */
    static double remainder(Val x, double high, double low) {
        return x.type() == Type.F32 ? high - (float) high : low;
    }
}
