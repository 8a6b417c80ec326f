package dev.tensite.core.reference;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import dev.tensite.ElementType;
import dev.tensite.Tensor;
import dev.tensite.TensorMemory;
import dev.tensite.TensorType;
import java.lang.foreign.MemorySegment;

/**
 * Moves blocks of a tensor's elements to and from <em>words</em>. A word is a {@code long} that holds any element: an
 * integer or a bool by value, and a float as the bits of the equal double. Storing a word wraps or rounds it.
 */
final class Elements {
    /** A block of words stays in the first-level cache. */
    static final int BLOCK = 1024;

    private final ElementType type;
    private final MemorySegment memory;

    private Elements(ElementType type, MemorySegment memory) {
        this.type = type;
        this.memory = memory;
    }

    static Elements of(Tensor tensor) {
        return new Elements(tensor.elementType(), TensorMemory.view(tensor));
    }

    static Elements allocate(TensorType type) {
        return new Elements(type.elementType(), TensorMemory.allocate(type));
    }

    /** The same memory as integers, so that moving a float keeps every bit of it, a NaN's too. */
    Elements asBits() {
        ElementType integers = switch (type.byteSize()) {
            case 1 -> ElementType.INT8;
            case 2 -> ElementType.INT16;
            case 4 -> ElementType.INT32;
            default -> ElementType.INT64;
        };
        return new Elements(integers, memory);
    }

    /** Gives up the memory, which must not be written again. */
    Tensor toTensor(TensorType tensorType) {
        return TensorMemory.adopt(tensorType, memory);
    }

    void copyTo(long from, Elements target, long to, long count) {
        int width = type.byteSize();
        MemorySegment.copy(memory, from * width, target.memory, to * width, count * width);
    }

    /** Reads consecutive elements. Access to a segment is slow where it meets many kinds, so this copies in bulk. */
    void load(long start, long[] words, int count) {
        long offset = start * type.byteSize();
        switch (type.byteSize()) {
            case 1 -> {
                byte[] bytes = memory.asSlice(offset, count).toArray(JAVA_BYTE);
                for (int i = 0; i < count; i++) {
                    words[i] = bytes[i];
                }
            }
            case 2 -> {
                short[] shorts = memory.asSlice(offset, 2L * count).toArray(JAVA_SHORT_UNALIGNED);
                for (int i = 0; i < count; i++) {
                    words[i] = shorts[i];
                }
            }
            case 4 -> {
                int[] ints = memory.asSlice(offset, 4L * count).toArray(JAVA_INT_UNALIGNED);
                for (int i = 0; i < count; i++) {
                    words[i] = ints[i];
                }
            }
            default -> MemorySegment.copy(memory, JAVA_LONG_UNALIGNED, offset, words, 0, count);
        }
        decode(words, count);
    }

    /** Reads the elements at the given positions. */
    void gather(int[] positions, long[] words, int count) {
        for (int i = 0; i < count; i++) {
            long position = positions[i];
            words[i] = switch (type.byteSize()) {
                case 1 -> memory.get(JAVA_BYTE, position);
                case 2 -> memory.get(JAVA_SHORT_UNALIGNED, 2 * position);
                case 4 -> memory.get(JAVA_INT_UNALIGNED, 4 * position);
                default -> memory.get(JAVA_LONG_UNALIGNED, 8 * position);
            };
        }
        decode(words, count);
    }

    /** Turns the sign-extended bits of elements into words. */
    private void decode(long[] words, int count) {
        if (type.isUnsigned()) {
            long mask = -1L >>> (64 - 8 * type.byteSize());
            for (int i = 0; i < count; i++) {
                words[i] &= mask;
            }
        } else if (type == ElementType.FLOAT16) {
            for (int i = 0; i < count; i++) {
                words[i] = Double.doubleToRawLongBits(Float.float16ToFloat((short) words[i]));
            }
        } else if (type == ElementType.FLOAT32 || type == ElementType.BFLOAT16) {
            int shift = 32 - 8 * type.byteSize();
            for (int i = 0; i < count; i++) {
                words[i] = Double.doubleToRawLongBits(Float.intBitsToFloat((int) words[i] << shift));
            }
        }
    }

    /** Writes consecutive elements. */
    void store(long start, long[] words, int count) {
        MemorySegment.copy(encode(words, count), 0, memory, start * type.byteSize(), (long) count * type.byteSize());
    }

    private MemorySegment encode(long[] words, int count) {
        MemorySegment wide = MemorySegment.ofArray(words).asSlice(0, 8L * count);
        if (type.byteSize() == 8) {
            return wide;
        }
        if (type == ElementType.FLOAT32) {
            float[] singles = new float[count];
            for (int i = 0; i < count; i++) {
                singles[i] = (float) Double.longBitsToDouble(words[i]);
            }
            return MemorySegment.ofArray(singles);
        }
        TensorType wideType = TensorType.of(type.isFloat() ? ElementType.FLOAT64 : ElementType.INT64, count);
        return TensorMemory.view(TensorMemory.adopt(wideType, wide).cast(type));
    }
}
