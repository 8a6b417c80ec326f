package dev.tensite.cuda.kernel.scalar;

import dev.tensite.cuda.ptx.Code;
import dev.tensite.cuda.ptx.Type;
import dev.tensite.cuda.ptx.Val;

/** Powers of floats and of integers. */
final class Powers {
    private static final double TWO_THIRDS_LOW = Math.fma(-3, 2.0 / 3, 2) / 3;

    private Powers() {}

    /** A number with twice the digits of a double, as the sum of two. */
    private record Pair(Val high, Val low) {
        Pair plus(Pair other) {
            Val sum = high.add(other.high);
            Val taken = sum.sub(high);
            Val lost = high.sub(sum.sub(taken)).add(other.high.sub(taken));
            return new Pair(sum, lost.add(low).add(other.low));
        }

        Pair times(Pair other) {
            Val product = high.mul(other.high);
            Val lost = high.mulAdd(other.high, product.neg());
            return new Pair(product, high.mulAdd(other.low, low.mulAdd(other.high, lost)));
        }

        static Pair of(Val exact) {
            return new Pair(exact, exact.like(0));
        }
    }

    /** As C's {@code pow}. The exponential magnifies the logarithm's error, so that gets twice the digits. */
    static Val ofFloat(Val base, Val exponent) {
        Val size = base.abs();
        Val y = exponent.to(Type.F64);
        Val ordinary = base.type() == Type.F32
                ? Exponentials.exp(Logarithms.log(size.to(Type.F64)).mul(y)).to(Type.F32)
                : ofPositiveDouble(size, y);
        Val one = base.like(1);
        Val odd = isWhole(exponent).and(isWhole(exponent.mul(0.5)).not());
        Val positive = size.eq(1).select(one, ordinary);
        Val signed = odd.select(positive.withSignOf(base), positive);
        Val undefined =
                Logarithms.isPositiveAndFinite(base.neg()).and(isWhole(exponent).not());
        return exponent.eq(0).select(one, undefined.select(base.like(Double.NaN), signed));
    }

    private static Val isWhole(Val x) {
        return x.convert(".rni", x.type()).eq(x);
    }

    private static Val ofPositiveDouble(Val x, Val y) {
        Pair power = logarithm(x).times(Pair.of(y));
        // Far out the result is 0 or infinite, and the low part may be NaN.
        Val moderate = Logarithms.isPositiveAndFinite(x).and(power.high().abs().lt(1000));
        return Exponentials.exp(
                moderate.select(power.high(), Logarithms.log(x).mul(y)), moderate.select(power.low(), x.like(0)));
    }

    /** {@code exponent * ln 2 + 2s + s^3 * (2/3 + 2/5 s^2 + ...)} for {@code s = f / (2 + f)}. */
    private static Pair logarithm(Val x) {
        Logarithms.Split split = Logarithms.Split.of(x);
        Val f = split.excess();
        Val rough = f.div(f.add(2));
        Val residue = rough.neg().mulAdd(f, rough.mulAdd(-2, f));
        Pair s = new Pair(rough, residue.div(f.add(2)));
        Pair square = s.times(s);
        Val rest = square.high().mul(Series.sum(square.high(), 12, n -> 2.0 / (2 * n + 5)));
        Pair tail = new Pair(x.like(2.0 / 3), x.like(TWO_THIRDS_LOW)).plus(Pair.of(rest));
        Pair ln2 = new Pair(x.like(Exponentials.LN_2), x.like(Exponentials.LN_2_LOW));
        return Pair.of(split.exponent())
                .times(ln2)
                .plus(s.plus(s))
                .plus(square.times(s).times(tail));
    }

    /** By squaring. A negative exponent leaves nothing of any base but 1 and -1. */
    static Val ofInteger(Val base, Val exponent) {
        Code code = base.code();
        Val result = code.variable(base.like(1));
        Val square = code.variable(base);
        Val bits = code.variable(exponent.as(exponent.type().unsigned()));
        code.whileTrue(() -> bits.gt(0), () -> {
            result.set(bits.modulo(2).eq(1).select(result.mul(square), result));
            square.set(square.mul(square));
            bits.set(bits.shiftRight(1));
        });
        if (base.type() == base.type().unsigned()) {
            return result;
        }
        return exponent.lt(0).and(base.abs().eq(1).not()).select(base.like(0), result);
    }
}
