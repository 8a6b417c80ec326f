package dev.tensite.emulator.interpreter;

import dev.tensite.emulator.ptx.Operand;
import dev.tensite.emulator.ptx.Type;
import java.util.function.DoubleToLongFunction;
import java.util.function.DoubleUnaryOperator;
import java.util.function.LongToDoubleFunction;

/** {@code cvt}. Which rounding modifier a pair of types needs, or forbids, is checked. */
final class Conversions {
    private Conversions() {}

    static Step decode(Reading reading) {
        Type to = reading.type();
        Type from = reading.type();
        reading.require(
                (to.isInteger() || to.isFloat()) && (from.isInteger() || from.isFloat()), "needs numeric types");
        Operand target = reading.next();
        // A signed result extends its sign through the whole of a wider register.
        long register = reading.declaredType(target).mask();
        Scalar scalar;
        if (from.isFloat()) {
            scalar = to.isFloat() ? floatToFloat(reading, to, from) : floatToInteger(reading, to, from, register);
        } else {
            scalar = to.isFloat() ? integerToFloat(reading, to, from) : integerToInteger(to, from, register);
        }
        return Step.of(scalar, reading.widerRegister(target, to), reading.widerValue(reading.next(), from));
    }

    private static Scalar integerToInteger(Type to, Type from, long register) {
        long fromMask = from.mask();
        int fromShift = from.signShift();
        long toMask = to.mask();
        int toShift = to.signShift();
        return (a, _, _) -> Integers.extend(Integers.extend(a & fromMask, fromShift) & toMask, toShift) & register;
    }

    private static Scalar integerToFloat(Reading reading, Type to, Type from) {
        reading.require(to != Type.F16, "is not implemented for .f16");
        boolean truncate = reading.one("rn", "rz").equals("rz");
        int digits = to == Type.F32 ? Float.PRECISION : Double.PRECISION;
        DoubleToLongFunction encode = encoder(to);
        long mask = from.mask();
        int shift = from.signShift();
        boolean signed = from.isSigned();
        return (a, _, _) -> {
            long value = Integers.extend(a & mask, shift);
            boolean negative = signed && value < 0;
            double magnitude = round(negative ? -value : value, digits, truncate);
            return encode.applyAsLong(negative ? -magnitude : magnitude);
        };
    }

    /** An unsigned integer, rounded to a number of binary digits: toward zero, or to nearest and ties to even. */
    private static double round(long magnitude, int digits, boolean truncate) {
        int dropped = Long.SIZE - Long.numberOfLeadingZeros(magnitude) - digits;
        if (dropped <= 0) {
            return (double) magnitude;
        }
        long kept = magnitude >>> dropped;
        long rest = magnitude - (kept << dropped);
        boolean up = !truncate && rest + (kept & 1) > 1L << (dropped - 1);
        return Math.scalb((double) (up ? kept + 1 : kept), dropped);
    }

    private static Scalar floatToInteger(Reading reading, Type to, Type from, long register) {
        LongToDoubleFunction decode = decoder(from);
        DoubleUnaryOperator round = toWhole(reading.one("rni", "rzi", "rmi", "rpi"));
        long topBit = 1L << (to.bits() - 1);
        long notANumber = from == Type.F64 || to.bits() == Long.SIZE ? Integers.extend(topBit, to.signShift()) : 0;
        long least = to.isSigned() ? -topBit : 0;
        long greatest = to.isSigned() ? topBit - 1 : to.mask();
        return (a, _, _) -> {
            double value = round.applyAsDouble(decode.applyAsDouble(a));
            if (Double.isNaN(value)) {
                return notANumber & register;
            }
            if (to == Type.U64) {
                return value < 0x1p63 ? Math.max((long) value, 0) : (long) (value - 0x1p63) | Long.MIN_VALUE;
            }
            return Math.min(Math.max((long) value, least), greatest) & register;
        };
    }

    private static Scalar floatToFloat(Reading reading, Type to, Type from) {
        LongToDoubleFunction decode = decoder(from);
        DoubleToLongFunction encode = encoder(to);
        if (to == from) {
            DoubleUnaryOperator round = toWhole(reading.one("rni", "rzi", "rmi", "rpi"));
            return (a, _, _) -> encode.applyAsLong(round.applyAsDouble(decode.applyAsDouble(a)));
        }
        if (to.bits() < from.bits() && reading.one("rn", "rz").equals("rz")) {
            LongToDoubleFunction back = decoder(to);
            return (a, _, _) -> {
                double value = decode.applyAsDouble(a);
                long nearest = encode.applyAsLong(value);
                return Math.abs(back.applyAsDouble(nearest)) > Math.abs(value) ? nearest - 1 : nearest;
            };
        }
        return (a, _, _) -> encode.applyAsLong(decode.applyAsDouble(a));
    }

    private static DoubleUnaryOperator toWhole(String rounding) {
        return switch (rounding) {
            case "rni" -> Math::rint;
            case "rmi" -> Math::floor;
            case "rpi" -> Math::ceil;
            default -> value -> value < 0 ? Math.ceil(value) : Math.floor(value);
        };
    }

    private static LongToDoubleFunction decoder(Type type) {
        return switch (type) {
            case F16 -> bits -> Float.float16ToFloat((short) bits);
            case F32 -> Floats::f32;
            default -> Floats::f64;
        };
    }

    private static DoubleToLongFunction encoder(Type type) {
        return switch (type) {
            case F16 -> value -> Short.toUnsignedLong(Float.floatToFloat16(roundToOdd(value)));
            case F32 -> value -> Floats.bits((float) value);
            default -> Floats::bits;
        };
    }

    /** Narrows a double so that rounding the result again gives what one rounding would have. */
    private static float roundToOdd(double value) {
        float nearest = (float) value;
        if (nearest == value || !Float.isFinite(nearest) || (Float.floatToRawIntBits(nearest) & 1) == 1) {
            return nearest;
        }
        return Math.nextAfter(nearest, value);
    }
}
