package dev.tensite.cuda.kernel.scalar;

import dev.tensite.cuda.ptx.Code;
import dev.tensite.cuda.ptx.Type;
import dev.tensite.cuda.ptx.Val;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** Sine, cosine and arctangent. The first two work in double for every type, which keeps their zeros accurate. */
final class Trigonometry {
    /** π/2 as the sum of three doubles. */
    private static final double[] HALF_PI = {Math.PI / 2, 6.123233995736766e-17, -1.4973849048591698e-33};

    /** Up to here, subtracting multiples of those three parts is accurate. */
    private static final double MODERATE = 0x1p20;

    /** The bits of 2/π after one word of zeros, as far as the largest double needs them. */
    private static final long[] TWO_OVER_PI = twoOverPi(20);

    private Trigonometry() {}

    static Val sin(Val x) {
        return sine(x.to(Type.F64), 0).to(x.type());
    }

    static Val cos(Val x) {
        return sine(x.to(Type.F64), 1).to(x.type());
    }

    /** The sine of an angle plus so many quarter turns. */
    private static Val sine(Val x, int quarters) {
        Code code = x.code();
        Val turns = x.mul(2 / Math.PI).convert(".rni", Type.F64);
        Val quadrant = code.variable(turns.to(Type.S32));
        Val rest = code.variable(x);
        for (double part : HALF_PI) {
            rest.set(turns.mulAdd(-part, rest));
        }
        code.when(x.abs().gt(MODERATE).and(x.abs().lt(Double.POSITIVE_INFINITY)), () -> reduceLarge(x, quadrant, rest));

        Val square = rest.mul(rest);
        Val tail = Series.sum(square, 8, n -> -Series.sign(n) / Series.factorial(2 * n + 3));
        Val sine = rest.mul(square).mulAdd(tail, rest);
        Val cosine = Series.sum(square, 10, n -> Series.sign(n) / Series.factorial(2 * n));
        Val shifted = quadrant.add(quarters);
        Val result = shifted.modulo(2).eq(0).select(sine, cosine);
        return shifted.modulo(4).lt(2).select(result, result.neg());
    }

    /**
     * Multiplies the significand by the 192 bits of 2/π that matter at its exponent. Earlier bits only add whole turns.
     * The product's first two bits are the quadrant, and the others the angle within it.
     */
    private static void reduceLarge(Val x, Val quadrant, Val rest) {
        Val bits = x.abs().as(Type.U64);
        Val significand = bits.shiftLeft(12).shiftRight(12).add(0x1p52);
        List<Val> window = bitsOfTwoOverPi(bits.shiftRight(52).to(Type.S32).add(62 - 1075));
        Val partial = significand.mul(window.get(1));
        Val middle = partial.add(significand.mulHigh(window.get(2)));
        Val carry = Elements.bool(middle.lt(partial)).to(Type.U64);
        Val top = significand
                .mulAdd(window.getFirst(), significand.mulHigh(window.get(1)))
                .add(carry);

        Val nearest = top.shiftRight(61).add(1).shiftRight(1).to(Type.S32);
        Val coarse = top.shiftLeft(2).or(middle.shiftRight(62)).as(Type.S64).to(Type.F64);
        Val angle = middle.shiftLeft(2).to(Type.F64).mulAdd(0x1p-64, coarse).mul(0x1p-64 * HALF_PI[0]);
        quadrant.set(x.lt(0).select(nearest.neg(), nearest));
        rest.set(x.lt(0).select(angle.neg(), angle));
    }

    /** Three words from a bit position on. Selecting among immediates spares the module a table in memory. */
    private static List<Val> bitsOfTwoOverPi(Val position) {
        Code code = position.code();
        Val first = position.over(Long.SIZE);
        List<Val> words = new ArrayList<>(Collections.nCopies(4, code.number(Type.U64, 0)));
        for (int start = 0; start + words.size() <= TWO_OVER_PI.length; start++) {
            Val chosen = first.eq(start);
            for (int i = 0; i < words.size(); i++) {
                words.set(i, chosen.select(code.bits(Type.U64, TWO_OVER_PI[start + i]), words.get(i)));
            }
        }
        Val shift = position.modulo(Long.SIZE);
        Val back = code.number(Long.SIZE).sub(shift);
        return IntStream.range(0, 3)
                .mapToObj(i -> words.get(i).shiftLeft(shift).or(words.get(i + 1).shiftRight(back)))
                .toList();
    }

    /** By Machin's formula, {@code π = 16 atan(1/5) - 4 atan(1/239)}, in fixed point. */
    private static long[] twoOverPi(int count) {
        int bits = Long.SIZE * count;
        BigInteger pi = arccot(5, bits).shiftLeft(4).subtract(arccot(239, bits).shiftLeft(2));
        BigInteger quotient = BigInteger.TWO.shiftLeft(2 * bits - Long.SIZE).divide(pi);
        long[] words = new long[count];
        Arrays.setAll(
                words, i -> quotient.shiftRight(Long.SIZE * (count - 1 - i)).longValue());
        return words;
    }

    private static BigInteger arccot(long x, int bits) {
        BigInteger sum = BigInteger.ZERO;
        BigInteger power = BigInteger.ONE.shiftLeft(bits).divide(BigInteger.valueOf(x));
        for (int n = 1; power.signum() != 0; n += 2) {
            sum = sum.add(power.divide(BigInteger.valueOf(n)));
            power = power.divide(BigInteger.valueOf(-x * x));
        }
        return sum;
    }

    /** Turns the angle back by 0, 45 or 90 degrees, whichever leaves least, and sums the series there. */
    static Val atan(Val x) {
        Val size = x.abs();
        Val steep = size.gt(Math.sqrt(2) + 1);
        Val diagonal = size.gt(Math.sqrt(2) - 1);
        Val above = steep.select(x.like(-1), diagonal.select(size.add(-1), size));
        Val along = steep.select(size, diagonal.select(size.add(1), x.like(1)));
        Val quarters = steep.select(x.like(1), diagonal.select(x.like(0.5), x.like(0)));
        Val t = above.div(along);
        Val square = t.mul(t);
        Val tail = Series.sum(square, Series.byPrecision(x, 8, 20), n -> -Series.sign(n) / (2 * n + 3));
        Val small = quarters.mulAdd(
                Series.remainder(x, HALF_PI[0], HALF_PI[1]), t.mul(square).mulAdd(tail, t));
        return quarters.mulAdd(HALF_PI[0], small).withSignOf(x);
    }
}
