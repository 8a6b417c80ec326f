package dev.tensite.cuda.kernel.scalar;

import dev.tensite.cuda.ptx.Code;
import dev.tensite.cuda.ptx.Type;
import dev.tensite.cuda.ptx.Val;

/** The error function: a polynomial below 1, and one minus its complement above. */
final class ErrorFunction {
    /** Interpolates {@code erf(x) / x - 1} in {@code x^2} at the Chebyshev points of [0, 1]. */
    private static final double[] NEAR = {
        0.128379166, -0.37612626, 0.112835944, -0.0268542115, 0.00518908724, -0.00080168643, 7.87587487e-05
    };

    /** Interpolates {@code log erfc(1 + t)} at the Chebyshev points of [0, 3]. */
    private static final double[] FAR = {
        -1.84960556,
        -2.63896799,
        -0.843100846,
        -0.0415904559,
        0.0101048602,
        -0.00208173203,
        0.000336385943,
        -3.84546474e-05,
        2.63924403e-06,
        -7.58268754e-08
    };

    private static final double TWO_OVER_ROOT_PI = 1.1283791670955126;
    private static final int TAYLOR_TERMS = 19;
    /** Enough for the last digit of a double at 1, where the fraction converges most slowly. */
    private static final int FRACTION_DEPTH = 110;

    private ErrorFunction() {}

    static Val erf(Val x) {
        Val square = x.mul(x);
        Val size = x.abs();
        Val near;
        Val complement;
        if (x.type() == Type.F32) {
            near = Series.sum(square, NEAR.length, n -> NEAR[n]);
            complement = Exponentials.exp(Series.sum(size.min(x.like(4)).add(-1), FAR.length, n -> FAR[n]));
        } else {
            near = Series.sum(square, TAYLOR_TERMS, ErrorFunction::taylor);
            complement = continuedFraction(size.min(x.like(7)).max(x.like(1)));
        }
        return size.gt(1).select(x.like(1).sub(complement).withSignOf(x), x.mulAdd(near, x));
    }

    private static double taylor(int n) {
        return n == 0 ? TWO_OVER_ROOT_PI - 1 : TWO_OVER_ROOT_PI * Series.sign(n) / (Series.factorial(n) * (2 * n + 1));
    }

    /** {@code erfc x = 2x exp(-x^2) / √π / (2x^2 + 1 - 1*2 / (2x^2 + 5 - 3*4 / (2x^2 + 9 - ...)))}. */
    private static Val continuedFraction(Val x) {
        Code code = x.code();
        Val square = x.mul(x);
        Val base = square.mulAdd(2, x.like(1));
        Val tail = code.variable(x.like(0));
        code.loop(code.number(FRACTION_DEPTH), done -> {
            Val even = code.number(FRACTION_DEPTH).sub(done).mul(2).to(x.type());
            tail.set(even.mul(even.add(-1)).div(even.mulAdd(2, base).sub(tail)));
        });
        return x.mul(TWO_OVER_ROOT_PI).mul(Exponentials.exp(square.neg())).div(base.sub(tail));
    }
}
