package dev.tensite.emulator.interpreter;

import dev.tensite.emulator.ptx.Type;
import java.util.Collections;

/** Arithmetic in single and double precision, rounded to nearest. Approximate instructions are as exact as Java's. */
final class Floats {
    private static final double LN_2 = Math.log(2);
    private static final long SINGLE_SIGN = 0x8000_0000L;
    private static final long SINGLE_EXPONENT = 0x7f80_0000L;

    private Floats() {}

    static Step decode(Reading reading, Type type) {
        reading.require(type != Type.F16, "is not implemented for .f16");
        int operands = switch (reading.opcode()) {
            case "fma", "mad" -> 3;
            case "add", "sub", "mul", "div", "min", "max", "copysign" -> 2;
            default -> 1;
        };
        takeRounding(reading, type);
        long sign = 1L << (type.bits() - 1);
        Scalar scalar = switch (reading.opcode()) {
            case "neg" -> (a, _, _) -> a ^ sign;
            case "abs" -> (a, _, _) -> a & ~sign;
            // The sign comes from the first operand, unlike in C and Java.
            case "copysign" -> (a, b, _) -> (a & sign) | (b & ~sign);
            default -> type == Type.F32 ? inSingle(reading) : inDouble(reading);
        };
        if (type == Type.F32 && reading.has("ftz")) {
            Scalar exact = scalar;
            scalar = (a, b, c) -> flush(exact.apply(flush(a), flush(b), flush(c)));
        }
        return reading.compute(scalar, type, Collections.nCopies(operands, type).toArray(Type[]::new));
    }

    static float f32(long bits) {
        return Float.intBitsToFloat((int) bits);
    }

    static double f64(long bits) {
        return Double.longBitsToDouble(bits);
    }

    static long bits(float value) {
        return Integer.toUnsignedLong(Float.floatToRawIntBits(value));
    }

    static long bits(double value) {
        return Double.doubleToRawLongBits(value);
    }

    private static void takeRounding(Reading reading, Type type) {
        switch (reading.opcode()) {
            case "add", "sub", "mul" -> reading.any("rn");
            case "fma", "mad", "div" -> reading.one("rn");
            case "rcp", "sqrt" -> reading.one("rn", type == Type.F32 ? "approx" : "rn");
            case "rsqrt", "ex2", "lg2" -> reading.one("approx");
            default -> {}
        }
    }

    private static Scalar inSingle(Reading reading) {
        return switch (reading.opcode()) {
            case "add" -> (a, b, _) -> bits(f32(a) + f32(b));
            case "sub" -> (a, b, _) -> bits(f32(a) - f32(b));
            case "mul" -> (a, b, _) -> bits(f32(a) * f32(b));
            case "div" -> (a, b, _) -> bits(f32(a) / f32(b));
            case "fma", "mad" -> (a, b, c) -> bits(Math.fma(f32(a), f32(b), f32(c)));
            case "min" -> (a, b, _) -> bits((float) min(f32(a), f32(b)));
            case "max" -> (a, b, _) -> bits((float) -min(-f32(a), -f32(b)));
            case "rcp" -> (a, _, _) -> bits(1 / f32(a));
            case "sqrt" -> (a, _, _) -> bits((float) Math.sqrt(f32(a)));
            case "rsqrt" -> (a, _, _) -> bits((float) (1 / Math.sqrt(f32(a))));
            case "ex2" -> (a, _, _) -> bits((float) Math.pow(2, f32(a)));
            case "lg2" -> (a, _, _) -> bits((float) (Math.log(f32(a)) / LN_2));
            default -> throw reading.unknown();
        };
    }

    private static Scalar inDouble(Reading reading) {
        return switch (reading.opcode()) {
            case "add" -> (a, b, _) -> bits(f64(a) + f64(b));
            case "sub" -> (a, b, _) -> bits(f64(a) - f64(b));
            case "mul" -> (a, b, _) -> bits(f64(a) * f64(b));
            case "div" -> (a, b, _) -> bits(f64(a) / f64(b));
            case "fma", "mad" -> (a, b, c) -> bits(Math.fma(f64(a), f64(b), f64(c)));
            case "min" -> (a, b, _) -> bits(min(f64(a), f64(b)));
            case "max" -> (a, b, _) -> bits(-min(-f64(a), -f64(b)));
            case "rcp" -> (a, _, _) -> bits(1 / f64(a));
            case "sqrt" -> (a, _, _) -> bits(Math.sqrt(f64(a)));
            default -> throw reading.unknown();
        };
    }

    /** PTX's minimum, unlike Java's, ignores one NaN. */
    private static double min(double a, double b) {
        if (Double.isNaN(a)) {
            return b;
        }
        return Double.isNaN(b) ? a : Math.min(a, b);
    }

    private static long flush(long bits) {
        return (bits & SINGLE_EXPONENT) == 0 ? bits & SINGLE_SIGN : bits;
    }
}
