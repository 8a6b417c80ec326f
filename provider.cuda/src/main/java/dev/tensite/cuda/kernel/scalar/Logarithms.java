package dev.tensite.cuda.kernel.scalar;

import dev.tensite.cuda.ptx.Type;
import dev.tensite.cuda.ptx.Val;

/** The natural logarithm, from {@code log m = 2 atanh((m - 1) / (m + 1))} for m near 1. */
final class Logarithms {
    private Logarithms() {}

    /** A positive finite number as {@code 2^exponent * (1 + excess)}, with the second factor between √½ and √2. */
    record Split(Val exponent, Val excess) {
        static Split of(Val x) {
            int fraction = Series.fractionBits(x);
            Type integer = x.type().signed();
            Val subnormal = x.lt(Math.scalb(1.0, 1 - Series.exponentBias(x)));
            Val bits = subnormal.select(x.mul(Math.scalb(1.0, fraction)), x).as(integer);
            Val exponent = bits.sub(x.like(Math.sqrt(0.5)).as(integer)).shiftRight(fraction);
            Val factor = bits.sub(exponent.shiftLeft(fraction)).as(x.type());
            Val unscaled = subnormal.select(exponent.add(-fraction), exponent);
            return new Split(unscaled.to(Type.S32).to(x.type()), factor.add(-1));
        }
    }

    static Val log(Val x) {
        Split split = Split.of(x);
        Val f = split.excess();
        Val s = f.div(f.add(2));
        Val square = s.mul(s);
        Val tail = square.mul(Series.sum(square, Series.byPrecision(x, 4, 10), n -> 2.0 / (2 * n + 3)));
        // Since 2s = f - s f, the leading term is the exact f and the error of s only touches a correction.
        Val ofFactor = s.mulAdd(tail.sub(f), f);
        Val low = split.exponent().mulAdd(Series.remainder(x, Exponentials.LN_2, Exponentials.LN_2_LOW), ofFactor);
        Val special = x.eq(0).select(x.like(Double.NEGATIVE_INFINITY), x.lt(0).select(x.like(Double.NaN), x));
        return isPositiveAndFinite(x).select(split.exponent().mulAdd(Exponentials.LN_2, low), special);
    }

    static Val log1p(Val x) {
        Val sum = x.add(1);
        Val lost = x.sub(sum.add(-1));
        return log(sum).add(isPositiveAndFinite(sum).select(lost.div(sum), x.like(0)));
    }

    static Val isPositiveAndFinite(Val x) {
        return x.gt(0).and(x.lt(Double.POSITIVE_INFINITY));
    }
}
