package dev.tensite.cpu.memory;

import dev.tensite.ElementType;
import dev.tensite.Tensor;
import dev.tensite.TensorMemory;
import dev.tensite.TensorType;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;

/**
 * Moves elements between tensors and the site's arrays. Segments are only ever copied in bulk: reading single elements
 * gets slow once a JVM has seen several kinds of segment. One thread uses an instance at a time.
 */
public final class Codec {
    private static final int CHUNK = 512;

    private final byte[] bytes = new byte[CHUNK];
    private final short[] shorts = new short[CHUNK];
    private final int[] ints = new int[CHUNK];

    /** Whether a type is stored as longs. */
    public static boolean isWide(ElementType type) {
        return type.byteSize() >= 4 && type != ElementType.FLOAT32;
    }

    /** Reads {@code count} elements from index {@code from} on, into an array of the kind that stores their type. */
    public void read(MemorySegment source, ElementType type, long from, Object target, int at, int count) {
        int width = type.byteSize();
        if (type == ElementType.FLOAT32) {
            MemorySegment.copy(source, ValueLayout.JAVA_FLOAT_UNALIGNED, from * width, target, at, count);
        } else if (width == 8) {
            MemorySegment.copy(source, ValueLayout.JAVA_LONG_UNALIGNED, from * width, target, at, count);
        } else {
            for (int done = 0; done < count; done += Math.min(CHUNK, count - done)) {
                int length = Math.min(CHUNK, count - done);
                long start = (from + done) * width;
                switch (width) {
                    case 1 -> readBytes(source, type, start, (float[]) target, at + done, length);
                    case 2 -> readShorts(source, type, start, (float[]) target, at + done, length);
                    default -> readInts(source, type, start, (long[]) target, at + done, length);
                }
            }
        }
    }

    private void readBytes(MemorySegment source, ElementType type, long start, float[] target, int at, int count) {
        MemorySegment.copy(source, ValueLayout.JAVA_BYTE, start, bytes, 0, count);
        int mask = type == ElementType.INT8 ? -1 : 0xFF;
        int most = type == ElementType.BOOL ? 1 : Integer.MAX_VALUE;
        for (int i = 0; i < count; i++) {
            target[at + i] = (float) Math.min(bytes[i] & mask, most);
        }
    }

    private void readShorts(MemorySegment source, ElementType type, long start, float[] target, int at, int count) {
        MemorySegment.copy(source, ValueLayout.JAVA_SHORT_UNALIGNED, start, shorts, 0, count);
        if (type == ElementType.FLOAT16) {
            for (int i = 0; i < count; i++) {
                target[at + i] = Float.float16ToFloat(shorts[i]);
            }
        } else if (type == ElementType.BFLOAT16) {
            for (int i = 0; i < count; i++) {
                target[at + i] = Float.intBitsToFloat(shorts[i] << 16);
            }
        } else {
            int mask = type.isUnsigned() ? 0xFFFF : -1;
            for (int i = 0; i < count; i++) {
                target[at + i] = (float) (shorts[i] & mask);
            }
        }
    }

    private void readInts(MemorySegment source, ElementType type, long start, long[] target, int at, int count) {
        MemorySegment.copy(source, ValueLayout.JAVA_INT_UNALIGNED, start, ints, 0, count);
        long mask = type.isUnsigned() ? 0xFFFF_FFFFL : -1;
        for (int i = 0; i < count; i++) {
            target[at + i] = ints[i] & mask;
        }
    }

    /** Copies a whole tensor out of an array of the kind that stores its type. */
    public static Tensor write(TensorType type, Object source, int at) {
        int size = (int) type.size();
        MemorySegment elements = source instanceof long[] longs
                ? writeLongs(type.elementType(), longs, at, size)
                : writeFloats(type.elementType(), (float[]) source, at, size);
        return TensorMemory.adopt(type, elements);
    }

    private static MemorySegment writeLongs(ElementType type, long[] source, int at, int size) {
        if (type == ElementType.FLOAT64) {
            double[] doubles = new double[size];
            Arrays.setAll(doubles, i -> Double.longBitsToDouble(source[at + i]));
            return MemorySegment.ofArray(doubles);
        }
        if (type.byteSize() == 8) {
            return MemorySegment.ofArray(Arrays.copyOfRange(source, at, at + size));
        }
        int[] narrowed = new int[size];
        Arrays.setAll(narrowed, i -> (int) source[at + i]);
        return MemorySegment.ofArray(narrowed);
    }

    private static MemorySegment writeFloats(ElementType type, float[] source, int at, int size) {
        if (type == ElementType.FLOAT32) {
            return MemorySegment.ofArray(Arrays.copyOfRange(source, at, at + size));
        }
        if (type.byteSize() == 1) {
            byte[] narrowed = new byte[size];
            for (int i = 0; i < size; i++) {
                narrowed[i] = (byte) (int) source[at + i];
            }
            return MemorySegment.ofArray(narrowed);
        }
        short[] narrowed = new short[size];
        for (int i = 0; i < size; i++) {
            float value = source[at + i];
            if (type == ElementType.FLOAT16) {
                narrowed[i] = Float.floatToFloat16(value);
            } else {
                narrowed[i] = (short) (type.isFloat() ? Float.floatToRawIntBits(value) >>> 16 : (int) value);
            }
        }
        return MemorySegment.ofArray(narrowed);
    }
}
