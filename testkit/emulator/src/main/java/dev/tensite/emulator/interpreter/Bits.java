package dev.tensite.emulator.interpreter;

import dev.tensite.emulator.ptx.Type;

/** Logic, shifts and bit fields. */
final class Bits {
    private Bits() {}

    static Step decode(Reading reading) {
        Type type = reading.type();
        boolean allowed = switch (reading.opcode()) {
            case "shl" -> type.isUntyped();
            case "shr" -> type.isUntyped() || type.isInteger();
            case "bfe" -> type.isInteger() && type.bits() >= 32;
            case "prmt" -> type == Type.B32;
            default -> type.isUntyped() || type == Type.PRED;
        };
        reading.require(allowed && type.bits() != 8, "is not defined for ." + type.text());
        long mask = type.mask();
        int bits = type.bits();
        int shift = type.signShift();
        boolean signed = type.isSigned();
        // Unlike Java's, a shift by the width or more does not wrap around.
        return switch (reading.opcode()) {
            case "and" -> reading.compute((a, b, _) -> a & b, type, type, type);
            case "or" -> reading.compute((a, b, _) -> a | b, type, type, type);
            case "xor" -> reading.compute((a, b, _) -> a ^ b, type, type, type);
            case "not" -> reading.compute((a, _, _) -> ~a & mask, type, type);
            case "shl" -> reading.compute((a, b, _) -> b < bits ? a << b & mask : 0, type, type, Type.U32);
            case "shr" -> {
                Scalar scalar = signed
                        ? (a, b, _) -> Integers.extend(a, shift) >> Math.min(b, Long.SIZE - 1) & mask
                        : (a, b, _) -> b < bits ? a >>> b : 0;
                yield reading.compute(scalar, type, type, Type.U32);
            }
            case "bfe" ->
                reading.compute(
                        (a, b, c) -> field(a, (int) b & 0xff, (int) c & 0xff, bits, signed) & mask,
                        type,
                        type,
                        Type.U32,
                        Type.U32);
            default -> reading.compute(Bits::permute, type, type, type, type);
        };
    }

    private static long field(long value, int position, int length, int bits, boolean signed) {
        if (length == 0) {
            return 0;
        }
        long sign = signed ? -(value >>> Math.min(position + length - 1, bits - 1) & 1) : 0;
        int inside = Math.min(length, bits - position);
        long mask = inside > 0 ? -1L >>> -inside : 0;
        return (value >>> position & mask) | (sign & ~mask);
    }

    /** Each nibble of the selector picks one of eight bytes; its top bit asks for that byte's sign instead. */
    private static long permute(long low, long high, long selector) {
        long bytes = high << Integer.SIZE | low;
        long result = 0;
        for (int i = 0; i < Integer.BYTES; i++) {
            long nibble = selector >>> (4 * i);
            byte picked = (byte) (bytes >>> (Byte.SIZE * (nibble & 7)));
            result |= (((nibble & 8) == 0 ? picked : picked >> 7) & 0xffL) << (Byte.SIZE * i);
        }
        return result;
    }
}
