package dev.tensite.emulator.interpreter;

import dev.tensite.emulator.ptx.Type;

/** Integer arithmetic. */
final class Integers {
    /** A division by zero gives an unspecified value. This one is unlikely to be what a kernel hopes for. */
    private static final long UNSPECIFIED = 0x5a5a_5a5a_5a5a_5a5aL;

    private Integers() {}

    static Step decode(Reading reading, Type type) {
        reading.require(type.isInteger() && type.bits() >= 16, "is not defined for ." + type.text());
        long mask = type.mask();
        int shift = type.signShift();
        return switch (reading.opcode()) {
            case "mul", "mad" -> multiply(reading, type);
            case "neg", "abs" -> {
                reading.require(type.isSigned(), "needs a signed type");
                Scalar scalar = reading.opcode().equals("neg")
                        ? (a, _, _) -> -a & mask
                        : (a, _, _) -> Math.abs(extend(a, shift)) & mask;
                yield reading.compute(scalar, type, type);
            }
            default -> reading.compute(binary(reading, type), type, type, type);
        };
    }

    static Step dotProduct(Reading reading) {
        Type left = reading.type();
        Type right = reading.type();
        reading.require(
                left.isInteger() && right.isInteger() && left.bits() == 32 && right.bits() == 32,
                "needs .u32 or .s32 twice");
        int leftMask = left.isSigned() ? -1 : 0xff;
        int rightMask = right.isSigned() ? -1 : 0xff;
        Scalar scalar = (a, b, c) -> {
            int sum = (int) c;
            for (int bit = 0; bit < Integer.SIZE; bit += Byte.SIZE) {
                sum += ((byte) (a >>> bit) & leftMask) * ((byte) (b >>> bit) & rightMask);
            }
            return Integer.toUnsignedLong(sum);
        };
        return reading.compute(scalar, Type.S32, left, right, Type.S32);
    }

    /** Extends the sign of a value, given its type's {@link Type#signShift}. */
    static long extend(long value, int shift) {
        return value << shift >> shift;
    }

    /** What to flip in values of a type so that signed comparison of the results gives the type's order. */
    static long orderingBit(Type type) {
        if (type.bits() == Long.SIZE) {
            return type.isSigned() ? 0 : Long.MIN_VALUE;
        }
        return type.isSigned() ? 1L << (type.bits() - 1) : 0;
    }

    private static Scalar binary(Reading reading, Type type) {
        long mask = type.mask();
        int shift = type.signShift();
        long flip = orderingBit(type);
        return switch (reading.opcode()) {
            case "add" -> (a, b, _) -> (a + b) & mask;
            case "sub" -> (a, b, _) -> (a - b) & mask;
            case "min" -> (a, b, _) -> (a ^ flip) < (b ^ flip) ? a : b;
            case "max" -> (a, b, _) -> (a ^ flip) > (b ^ flip) ? a : b;
            case "div" ->
                type.isSigned()
                        ? (a, b, _) -> (b == 0 ? UNSPECIFIED : extend(a, shift) / extend(b, shift)) & mask
                        : (a, b, _) -> b == 0 ? UNSPECIFIED & mask : Long.divideUnsigned(a, b);
            case "rem" ->
                type.isSigned()
                        ? (a, b, _) -> (b == 0 ? UNSPECIFIED : extend(a, shift) % extend(b, shift)) & mask
                        : (a, b, _) -> b == 0 ? UNSPECIFIED & mask : Long.remainderUnsigned(a, b);
            default -> throw reading.unknown();
        };
    }

    private static Step multiply(Reading reading, Type type) {
        String part = reading.one("lo", "hi", "wide");
        boolean wide = part.equals("wide");
        reading.require(!wide || type.bits() < Long.SIZE, "has no wider type");
        Type result = wide ? (type.bits() == 16 ? Type.U32 : Type.U64) : type;
        long mask = result.mask();
        int shift = type.signShift();
        int bits = type.bits();
        Scalar scalar;
        if (!part.equals("hi")) {
            scalar = (a, b, c) -> (extend(a, shift) * extend(b, shift) + c) & mask;
        } else if (type == Type.S64) {
            scalar = (a, b, c) -> Math.multiplyHigh(a, b) + c;
        } else if (type == Type.U64) {
            scalar = (a, b, c) -> Math.unsignedMultiplyHigh(a, b) + c;
        } else {
            scalar = (a, b, c) -> (((extend(a, shift) * extend(b, shift)) >>> bits) + c) & mask;
        }
        int target = reading.register(reading.next(), result);
        int a = reading.value(reading.next(), type);
        int b = reading.value(reading.next(), type);
        int addend = reading.opcode().equals("mad") ? reading.value(reading.next(), result) : reading.constant(0);
        return Step.of(scalar, target, a, b, addend);
    }
}
