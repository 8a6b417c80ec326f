package dev.tensite.cuda.kernel.scalar;

import dev.tensite.cuda.ptx.Type;
import dev.tensite.cuda.ptx.Val;
import org.jspecify.annotations.Nullable;

/** The exponential and the functions made of it. Each writes its argument as {@code n ln 2 + r} and sums a series in r. */
public final class Exponentials {
    static final double LN_2 = 0.6931471805599453;
    /** What the double above lacks. */
    static final double LN_2_LOW = 2.3190468138462996e-17;

    /** Beyond this size, adding 1 to an exponential changes either nothing or everything. */
    private static final int SATURATED = 40;

    private Exponentials() {}

    /** The integer n, and {@code exp(r) - 1}. */
    private record Reduced(Val n, Val growth) {}

    public static Val exp(Val x) {
        return exp(x, null);
    }

    /** The exponential of a sum whose second part is below the last digit of the first. */
    static Val exp(Val x, @Nullable Val low) {
        Reduced reduced = reduce(clamp(x, Series.byPrecision(x, 104, 746)), low);
        // Two factors reach the subnormal results and infinity, which one power of two cannot.
        Val half = reduced.n().shiftRight(1);
        return reduced.growth().add(1).mul(twoTo(half, x)).mul(twoTo(reduced.n().sub(half), x));
    }

    static Val expm1(Val x) {
        return x.gt(SATURATED).select(exp(x), moderateExpm1(x));
    }

    static Val tanh(Val x) {
        Val growth = moderateExpm1(x.abs().mul(2));
        return growth.div(growth.add(2)).withSignOf(x);
    }

    /** The exponential is never of a positive number, so it cannot overflow. */
    static Val sigmoid(Val x) {
        Val small = exp(x.abs().neg());
        return x.lt(0).select(small, x.like(1)).div(small.add(1));
    }

    private static Val moderateExpm1(Val x) {
        Reduced reduced = reduce(clamp(x, SATURATED), null);
        Val scale = twoTo(reduced.n(), x);
        return scale.mulAdd(reduced.growth(), scale.add(-1));
    }

    /** Keeps a NaN, unlike a minimum. */
    private static Val clamp(Val x, int size) {
        return x.abs().gt(size).select(x.like(size).withSignOf(x), x);
    }

    private static Reduced reduce(Val x, @Nullable Val low) {
        // Adding this leaves the nearest integer in the low bits, at the full rate that a conversion lacks.
        double shifter = Math.scalb(1.5, Series.fractionBits(x));
        Val shifted = x.mulAdd(1 / LN_2, x.like(shifter));
        Val n = shifted.add(-shifter);
        Val r = n.mulAdd(-Series.remainder(x, LN_2, LN_2_LOW), n.mulAdd(-LN_2, x));
        if (low != null) {
            r = r.add(low);
        }
        Val tail = Series.sum(r, Series.byPrecision(x, 6, 12), k -> 1 / Series.factorial(k + 2));
        Type integer = x.type().signed();
        return new Reduced(
                shifted.as(integer).sub(x.like(shifter).as(integer)), r.mul(r).mulAdd(tail, r));
    }

    private static Val twoTo(Val n, Val like) {
        return n.add(Series.exponentBias(like))
                .shiftLeft(Series.fractionBits(like))
                .as(like.type());
    }
}
