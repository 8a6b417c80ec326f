package dev.tensite.cpu.simd;

import static dev.tensite.cpu.simd.VectorKernels.SPECIES;

import dev.tensite.cpu.kernel.Fits;
import dev.tensite.cpu.kernel.MapOp;
import java.io.Serializable;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorOperators;

/** The meaning of each {@link MapOp} for a vector. */
final class VectorMath {
    /** Adding this to a float of smaller size leaves the nearest whole number in the low bits of the sum. */
    private static final float SHIFTER = 0x1.8p23f;

    private static final float WHOLE_FROM = 0x1p23f;
    private static final int EXPONENT_BIAS = 127;
    private static final int EXPONENT_BITS = 0x7F80_0000;
    private static final int FRACTION_BITS = 23;
    private static final int ROOT_HALF_BITS = 0x3F35_04F3;
    private static final float LOG2_E = 1.442695f;

    /** ln 2 in two parts, the first so short that its multiples are exact. */
    private static final float LN2_HIGH = 0x1.63p-1f;

    private static final float LN2_LOW = -2.1219444e-4f;

    /** {@link #boundedExp} is exactly 0 at the first and infinite at the second. */
    static final float EXP_ZERO = -88f;

    private static final float EXP_INFINITE = 89f;

    /** A function of up to three vectors. Being serialisable lets {@link Inliner} find its code. */
    @FunctionalInterface
    interface Function extends Serializable {
        FloatVector apply(FloatVector x, FloatVector y, FloatVector z);
    }

    private VectorMath() {}

    static Function of(MapOp op) {
        return switch (op) {
            case COPY -> (x, _, _) -> x;
            case NEG -> (x, _, _) -> x.neg();
            case ABS -> (x, _, _) -> x.abs();
            case FLOOR -> (x, _, _) -> floor(x);
            case ROUND -> (x, _, _) -> round(x);
            case SQRT -> (x, _, _) -> x.sqrt();
            case EXP -> (x, _, _) -> exp(x);
            case EXPM1 -> (x, _, _) -> expm1(x);
            case LOG -> (x, _, _) -> log(x);
            case LOG1P -> (x, _, _) -> log1p(x);
            case TANH -> (x, _, _) -> tanh(x);
            case ERF -> (x, _, _) -> erf(x);
            case SIGMOID ->
                (x, _, _) -> all(1).div(boundedExp(clampForExp(x.neg())).add(1));
            case SWISH -> (x, _, _) -> x.div(boundedExp(clampForExp(x.neg())).add(1));
            case GELU -> (x, _, _) -> gelu(x);
            case GELU_TANH -> (x, _, _) -> geluTanh(x);
            case NONZERO -> (x, _, _) -> all(1).blend(all(0), x.eq(all(0)));
            case TO_INT8 ->
                (x, _, _) -> floats(ints(x).lanewise(VectorOperators.LSHL, 24).lanewise(VectorOperators.ASHR, 24));
            case TO_UINT8 -> (x, _, _) -> floats(ints(x).and(0xFF));
            case TO_INT16 ->
                (x, _, _) -> floats(ints(x).lanewise(VectorOperators.LSHL, 16).lanewise(VectorOperators.ASHR, 16));
            case TO_UINT16 -> (x, _, _) -> floats(ints(x).and(0xFFFF));
            case TO_FLOAT16 -> (x, _, _) -> roundToFloat16(x);
            case TO_BFLOAT16 -> (x, _, _) -> roundToBfloat16(x);
            case ADD -> (x, y, _) -> x.add(y);
            case SUB -> (x, y, _) -> x.sub(y);
            case MUL -> (x, y, _) -> x.mul(y);
            case DIV -> (x, y, _) -> x.div(y);
            case MIN -> (x, y, _) -> x.min(y);
            case MAX -> (x, y, _) -> x.max(y);
            case EQUAL -> (x, y, _) -> all(0).blend(all(1), x.eq(y));
            case LESS -> (x, y, _) -> all(0).blend(all(1), x.lt(y));
            case LESS_EQUAL -> (x, y, _) -> all(0).blend(all(1), x.compare(VectorOperators.LE, y));
            case MULTIPLY_ADD -> (x, y, z) -> x.mul(y).add(z);
            case CLAMP -> VectorMath::clamp;
            case ADD_RAISE -> (x, y, z) -> raise(x.add(y), z);
            case HARD_GATE -> (x, y, z) -> x.mul(clamp(x.add(y), all(0), z));
            case RAMP_GATE -> (x, y, z) -> x.mul(clamp(x.mul(y).add(z), all(0), all(1)));
            case LEAKY -> (x, y, _) -> x.blend(x.mul(y), x.lt(all(0)));
            case RAISE -> (x, y, _) -> raise(x, y);
            case ADD_SQUARE -> (x, y, z) -> x.add(y.sub(z).mul(y.sub(z)));
            case SELECT -> (x, y, z) -> y.blend(z, x.eq(all(0)));
            default -> throw new IllegalArgumentException(op + " has no vector kernel");
        };
    }

    /** Whether a function takes less time than loading and storing its vectors. */
    static boolean isCheap(MapOp op) {
        return switch (op) {
            case COPY, ADD, SUB, MUL, MULTIPLY_ADD, RAISE, ADD_RAISE -> true;
            default -> false;
        };
    }

    private static FloatVector all(float value) {
        return FloatVector.broadcast(SPECIES, value);
    }

    /** Keeps NaN, as min and max would at thrice the cost. */
    static FloatVector clamp(FloatVector x, FloatVector low, FloatVector high) {
        FloatVector raised = x.blend(low, x.lt(low));
        return raised.blend(high, high.lt(raised));
    }

    private static FloatVector raise(FloatVector x, FloatVector low) {
        return x.blend(low, x.lt(low));
    }

    private static FloatVector clampForExp(FloatVector x) {
        return clamp(x, all(EXP_ZERO), all(EXP_INFINITE));
    }

    /** Exp of an argument between the two bounds. Results near the ends of float's range become 0 or infinite. */
    static FloatVector boundedExp(FloatVector x) {
        FloatVector shifted = x.fma(all(LOG2_E), all(SHIFTER + EXPONENT_BIAS));
        FloatVector power = shifted.sub(all(SHIFTER + EXPONENT_BIAS));
        FloatVector r = power.fma(all(-LN2_LOW), power.fma(all(-LN2_HIGH), x));
        FloatVector p = r.fma(all(Fits.EXP_5), all(Fits.EXP_4));
        p = p.fma(r, all(Fits.EXP_3)).fma(r, all(Fits.EXP_2));
        p = p.fma(r, all(Fits.EXP_1)).fma(r, all(1));
        IntVector twoToPower = shifted.reinterpretAsInts().lanewise(VectorOperators.LSHL, FRACTION_BITS);
        return p.mul(twoToPower.reinterpretAsFloats());
    }

    /** The square of exp of half the argument, which overflows and underflows just where exp does. */
    private static FloatVector exp(FloatVector x) {
        FloatVector root = boundedExp(clampForExp(x.mul(0.5f)));
        return root.mul(root);
    }

    /** With {@code x = n ln 2 + r}, this is {@code 2^n expm1(r) + (2^n - 1)}, of which half is computed lest it overflow. */
    private static FloatVector expm1(FloatVector value) {
        FloatVector x = clamp(value, all(EXP_ZERO / 2), all(EXP_INFINITE));
        FloatVector shifted = x.fma(all(LOG2_E), all(SHIFTER + EXPONENT_BIAS - 1));
        FloatVector n = shifted.sub(all(SHIFTER + EXPONENT_BIAS - 1));
        FloatVector r = n.fma(all(-LN2_LOW), n.fma(all(-LN2_HIGH), x));
        FloatVector p = r.fma(all(1 / 5040f), all(1 / 720f)).fma(r, all(1 / 120f));
        p = p.fma(r, all(1 / 24f)).fma(r, all(1 / 6f)).fma(r, all(0.5f));
        FloatVector half = shifted.reinterpretAsInts()
                .lanewise(VectorOperators.LSHL, FRACTION_BITS)
                .reinterpretAsFloats();
        FloatVector result = p.fma(r.mul(r), r).fma(half, half.sub(0.5f)).mul(2);
        return result.blend(x, x.abs().lt(all(1 / WHOLE_FROM / 2)));
    }

    /** With {@code x = m 2^e} and m near 1, the series of {@code log m = 2 atanh((m - 1) / (m + 1))}. */
    private static FloatVector log(FloatVector x) {
        VectorMask<Float> subnormal = x.lt(all(Float.MIN_NORMAL));
        IntVector bits = x.blend(x.mul(WHOLE_FROM), subnormal).reinterpretAsInts();
        IntVector exponent = bits.sub(ROOT_HALF_BITS).lanewise(VectorOperators.ASHR, FRACTION_BITS);
        FloatVector m =
                bits.sub(exponent.lanewise(VectorOperators.LSHL, FRACTION_BITS)).reinterpretAsFloats();
        FloatVector e = floats(exponent).sub(all(0).blend(all(FRACTION_BITS), subnormal));
        FloatVector r = m.sub(1).div(m.add(1));
        FloatVector s = r.mul(r);
        FloatVector p = s.fma(all(2 / 9f), all(2 / 7f)).fma(s, all(2 / 5f)).fma(s, all(2 / 3f));
        FloatVector usual = e.fma(all(LN2_HIGH), e.fma(all(LN2_LOW), p.mul(s).fma(r, r.add(r))));
        // The root of infinity, NaN or a negative number is also its logarithm.
        FloatVector special = x.sqrt().blend(all(Float.NEGATIVE_INFINITY), x.eq(all(0)));
        return special.blend(usual, all(0).lt(x).and(x.lt(all(Float.POSITIVE_INFINITY))));
    }

    /** Corrects for what adding 1 rounds off. */
    private static FloatVector log1p(FloatVector x) {
        FloatVector sum = x.add(1);
        FloatVector lost = x.sub(sum.sub(1)).div(sum);
        return log(sum).add(all(0).blend(lost, lost.eq(lost))).blend(x, sum.eq(all(1)));
    }

    /** The positive part of x, less its size times the tail beyond it. */
    private static FloatVector gelu(FloatVector x) {
        // Floats without a sign are ordered like their bits, and a minimum of ints is one instruction.
        FloatVector s = x.abs()
                .reinterpretAsInts()
                .min(Float.floatToRawIntBits(Fits.TAIL_LIMIT))
                .reinterpretAsFloats();
        FloatVector q = s.fma(all(Fits.TAIL_Q5), all(Fits.TAIL_Q4)).fma(s, all(Fits.TAIL_Q3));
        q = q.fma(s, all(Fits.TAIL_Q2)).fma(s, all(Fits.TAIL_Q1)).fma(s, all(1));
        FloatVector p = s.fma(all(Fits.TAIL_P3), all(Fits.TAIL_P2)).fma(s, all(Fits.TAIL_P1));
        FloatVector root =
                p.fma(s, all(Fits.TAIL_P0)).mul(all(Fits.TAIL_LIMIT).sub(s)).div(q);
        FloatVector square = root.mul(root);
        FloatVector half = x.mul(0.5f);
        return square.mul(square).fma(s.neg(), half.add(half.abs()));
    }

    /** Exp of an argument from {@link #EXP_ZERO} to 0. Shorter than {@link #boundedExp}, and off by 2e-8 times its size. */
    static FloatVector fallingExp(FloatVector x) {
        FloatVector shifted = x.fma(all(LOG2_E), all(SHIFTER + EXPONENT_BIAS));
        FloatVector r = x.fma(all(LOG2_E), all(SHIFTER + EXPONENT_BIAS).sub(shifted));
        FloatVector p = r.fma(all(Fits.EXP2_5), all(Fits.EXP2_4)).fma(r, all(Fits.EXP2_3));
        p = p.fma(r, all(Fits.EXP2_2)).fma(r, all(Fits.EXP2_1)).fma(r, all(1));
        return p.mul(shifted.reinterpretAsInts()
                .lanewise(VectorOperators.LSHL, FRACTION_BITS)
                .reinterpretAsFloats());
    }

    private static FloatVector geluTanh(FloatVector x) {
        FloatVector inner = x.mul(x).fma(all(-Fits.GELU_CUBIC), all(-Fits.GELU_LINEAR));
        return x.div(boundedExp(clampForExp(inner.mul(x))).add(1));
    }

    private static FloatVector erf(FloatVector value) {
        FloatVector x = clamp(value, all(-Fits.ERF_LIMIT), all(Fits.ERF_LIMIT));
        FloatVector s = x.mul(x);
        FloatVector p = s.fma(all(Fits.ERF_P5), all(Fits.ERF_P4)).fma(s, all(Fits.ERF_P3));
        p = p.fma(s, all(Fits.ERF_P2)).fma(s, all(Fits.ERF_P1)).fma(s, all(Fits.ERF_P0));
        FloatVector q = s.fma(all(Fits.ERF_Q5), all(Fits.ERF_Q4)).fma(s, all(Fits.ERF_Q3));
        q = q.fma(s, all(Fits.ERF_Q2)).fma(s, all(Fits.ERF_Q1)).fma(s, all(1));
        return x.mul(p).div(q);
    }

    private static FloatVector tanh(FloatVector value) {
        FloatVector x = clamp(value, all(-Fits.TANH_LIMIT), all(Fits.TANH_LIMIT));
        FloatVector s = x.mul(x);
        FloatVector p = s.fma(all(Fits.TANH_P4), all(Fits.TANH_P3)).fma(s, all(Fits.TANH_P2));
        p = p.fma(s, all(Fits.TANH_P1)).fma(s, all(1));
        FloatVector q = s.fma(all(Fits.TANH_Q4), all(Fits.TANH_Q3)).fma(s, all(Fits.TANH_Q2));
        q = q.fma(s, all(Fits.TANH_Q1)).fma(s, all(1));
        // The quotient can exceed 1 by a rounding error, which would break a following sqrt(1 - t * t).
        return clamp(x.mul(p).div(q).mul(Math.nextUp(1f)), all(-1), all(1));
    }

    private static FloatVector round(FloatVector x) {
        FloatVector size = x.abs();
        return withSignOf(x, size.blend(size.add(WHOLE_FROM).sub(WHOLE_FROM), size.lt(all(WHOLE_FROM))));
    }

    private static FloatVector withSignOf(FloatVector x, FloatVector size) {
        return size.reinterpretAsInts()
                .or(x.reinterpretAsInts().and(Integer.MIN_VALUE))
                .reinterpretAsFloats();
    }

    private static IntVector ints(FloatVector x) {
        return (IntVector) x.convert(VectorOperators.F2I, 0);
    }

    private static FloatVector floats(IntVector x) {
        return (FloatVector) x.convert(VectorOperators.I2F, 0);
    }

    /** Adding a power of two that is 13 bits larger pushes out just the bits that a half does not have. */
    private static FloatVector roundToFloat16(FloatVector x) {
        FloatVector size = x.abs();
        IntVector power = size.reinterpretAsInts().and(EXPONENT_BITS);
        power = power.max(Float.floatToRawIntBits(0x1p-14f)).min(Float.floatToRawIntBits(0x1p16f));
        FloatVector shifter = power.reinterpretAsFloats().mul(0x1p13f);
        // Scaling up and down again makes infinite what is beyond the largest half, and leaves the rest.
        return withSignOf(x, size.add(shifter).sub(shifter).mul(0x1p112f).mul(0x1p-112f));
    }

    private static FloatVector roundToBfloat16(FloatVector x) {
        IntVector bits = x.reinterpretAsInts();
        IntVector odd = bits.lanewise(VectorOperators.LSHR, 16).and(1);
        FloatVector rounded = bits.add(odd).add(0x7FFF).and(0xFFFF_0000).reinterpretAsFloats();
        return all(Float.NaN).blend(rounded, x.eq(x));
    }

    private static FloatVector floor(FloatVector x) {
        FloatVector nearest = round(x);
        return nearest.blend(nearest.sub(1), x.lt(nearest));
    }
}
