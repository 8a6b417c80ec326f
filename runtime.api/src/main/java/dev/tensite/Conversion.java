package dev.tensite;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;

/**
 * Converts elements between types, a block at a time. Floats pass through {@code double} and integers through {@code
 * long}, and each result is rounded once.
 */
final class Conversion {
    private static final int BLOCK = 4096;
    private static final double TWO_TO_63 = 0x1p63;

    private Conversion() {}

    static Tensor cast(Tensor source, ElementType target) {
        ElementType from = source.elementType();
        Tensor result = Tensor.zeros(source.type().with(target));
        for (long start = 0; start < source.size(); start += BLOCK) {
            long count = Math.min(BLOCK, source.size() - start);
            MemorySegment block = source.bytes().asSlice(start * from.byteSize(), count * from.byteSize());
            MemorySegment converted;
            if (target.isFloat()) {
                double[] values = from.isFloat() ? floats(block, from) : toFloats(integers(block, from), from, target);
                converted = fromFloats(values, target);
            } else {
                long[] values = from.isFloat() ? toIntegers(floats(block, from), target) : integers(block, from);
                converted = fromIntegers(values, target);
            }
            MemorySegment.copy(converted, 0, result.bytes(), start * target.byteSize(), converted.byteSize());
        }
        return result;
    }

    private static double[] floats(MemorySegment block, ElementType type) {
        if (type == ElementType.FLOAT64) {
            return block.toArray(ValueLayout.JAVA_DOUBLE_UNALIGNED);
        }
        double[] values = new double[(int) (block.byteSize() / type.byteSize())];
        if (type == ElementType.FLOAT32) {
            float[] singles = block.toArray(ValueLayout.JAVA_FLOAT_UNALIGNED);
            for (int i = 0; i < values.length; i++) {
                values[i] = singles[i];
            }
            return values;
        }
        short[] bits = block.toArray(ValueLayout.JAVA_SHORT_UNALIGNED);
        for (int i = 0; i < values.length; i++) {
            values[i] =
                    type == ElementType.FLOAT16 ? Float.float16ToFloat(bits[i]) : Float.intBitsToFloat(bits[i] << 16);
        }
        return values;
    }

    private static long[] integers(MemorySegment block, ElementType type) {
        int width = type.byteSize();
        if (width == 8) {
            return block.toArray(ValueLayout.JAVA_LONG_UNALIGNED);
        }
        long mask = type.isUnsigned() ? (1L << (8 * width)) - 1 : -1;
        long[] values = new long[(int) (block.byteSize() / width)];
        if (width == 4) {
            int[] ints = block.toArray(ValueLayout.JAVA_INT_UNALIGNED);
            Arrays.setAll(values, i -> ints[i] & mask);
        } else if (width == 2) {
            short[] shorts = block.toArray(ValueLayout.JAVA_SHORT_UNALIGNED);
            Arrays.setAll(values, i -> shorts[i] & mask);
        } else {
            byte[] bytes = block.toArray(ValueLayout.JAVA_BYTE);
            Arrays.setAll(values, i -> bytes[i] & mask);
        }
        return values;
    }

    private static double[] toFloats(long[] values, ElementType from, ElementType target) {
        double[] floats = new double[values.length];
        for (int i = 0; i < values.length; i++) {
            long value = values[i];
            boolean huge = from == ElementType.UINT64 && value < 0;
            long fitted = huge ? (value >>> 1) | (value & 1) : value;
            if (target != ElementType.FLOAT64 && (fitted >> 53) != (fitted >> 63) && (fitted & 0x7FF) != 0) {
                // Bits that a double drops must still break ties in the narrower type.
                fitted = (fitted & ~0x7FFL) | 0x800;
            }
            floats[i] = (huge ? 2 : 1) * (double) fitted;
        }
        return floats;
    }

    private static long[] toIntegers(double[] values, ElementType target) {
        long[] integers = new long[values.length];
        for (int i = 0; i < values.length; i++) {
            integers[i] = truncate(values[i], target);
        }
        return integers;
    }

    private static long truncate(double value, ElementType target) {
        if (target == ElementType.BOOL) {
            return value == 0 ? 0 : 1;
        }
        if (target == ElementType.UINT64) {
            return value >= TWO_TO_63 ? (long) (value - TWO_TO_63) | Long.MIN_VALUE : Math.max((long) value, 0);
        }
        if (target == ElementType.UINT32) {
            return Math.clamp((long) value, 0, 0xFFFF_FFFFL);
        }
        return target == ElementType.INT64 ? (long) value : (int) value;
    }

    private static MemorySegment fromFloats(double[] values, ElementType type) {
        if (type == ElementType.FLOAT64) {
            return MemorySegment.ofArray(values);
        }
        if (type == ElementType.FLOAT32) {
            float[] singles = new float[values.length];
            for (int i = 0; i < values.length; i++) {
                singles[i] = (float) values[i];
            }
            return MemorySegment.ofArray(singles);
        }
        short[] bits = new short[values.length];
        for (int i = 0; i < values.length; i++) {
            float single = roundToOdd(values[i]);
            bits[i] = type == ElementType.FLOAT16 ? Float.floatToFloat16(single) : bfloat16(single);
        }
        return MemorySegment.ofArray(bits);
    }

    /** An inexact result gets an odd last bit, so that rounding it again equals rounding the double once. */
    private static float roundToOdd(double value) {
        float nearest = (float) value;
        if (!Float.isFinite(nearest) || (double) nearest == value || (Float.floatToRawIntBits(nearest) & 1) == 1) {
            return nearest;
        }
        return Math.nextAfter(nearest, value);
    }

    private static short bfloat16(float value) {
        int bits = Float.floatToRawIntBits(value);
        return (short) (Float.isNaN(value) ? 0x7FC0 : (bits + 0x7FFF + ((bits >>> 16) & 1)) >>> 16);
    }

    private static MemorySegment fromIntegers(long[] values, ElementType type) {
        return switch (type.byteSize()) {
            case 8 -> MemorySegment.ofArray(values);
            case 4 -> {
                int[] ints = new int[values.length];
                Arrays.setAll(ints, i -> (int) values[i]);
                yield MemorySegment.ofArray(ints);
            }
            case 2 -> {
                short[] shorts = new short[values.length];
                for (int i = 0; i < values.length; i++) {
                    shorts[i] = (short) values[i];
                }
                yield MemorySegment.ofArray(shorts);
            }
            default -> {
                byte[] bytes = new byte[values.length];
                for (int i = 0; i < values.length; i++) {
                    bytes[i] = (byte) (type == ElementType.BOOL && values[i] != 0 ? 1 : values[i]);
                }
                yield MemorySegment.ofArray(bytes);
            }
        };
    }
}
