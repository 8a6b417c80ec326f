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

    // Access to a segment is slow at a place that meets many kinds, so blocks are copied in bulk through these.
    private byte[] bytes = {};
    private short[] shorts = {};
    private int[] ints = {};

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

    /** Reads consecutive elements. */
    void load(long start, long[] words, int count) {
        long offset = start * type.byteSize();
        makeRoom(count);
        switch (type.byteSize()) {
            case 1 -> {
                MemorySegment.copy(memory, JAVA_BYTE, offset, bytes, 0, count);
                for (int i = 0; i < count; i++) {
                    words[i] = bytes[i];
                }
            }
            case 2 -> {
                MemorySegment.copy(memory, JAVA_SHORT_UNALIGNED, offset, shorts, 0, count);
                for (int i = 0; i < count; i++) {
                    words[i] = shorts[i];
                }
            }
            case 4 -> {
                MemorySegment.copy(memory, JAVA_INT_UNALIGNED, offset, ints, 0, count);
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

    /** Writes consecutive elements, and may spoil the words. */
    void store(long start, long[] words, int count) {
        long offset = start * type.byteSize();
        if (type.isFloat() && type.byteSize() == 2) {
            MemorySegment doubles = MemorySegment.ofArray(words).asSlice(0, 8L * count);
            Tensor rounded = TensorMemory.adopt(TensorType.of(ElementType.FLOAT64, count), doubles)
                    .cast(type);
            rounded.copyTo(memory.asSlice(offset));
            return;
        }
        if (type == ElementType.FLOAT32) {
            for (int i = 0; i < count; i++) {
                words[i] = Float.floatToRawIntBits((float) Double.longBitsToDouble(words[i]));
            }
        }
        storeLowBits(offset, words, count);
    }

    private void storeLowBits(long offset, long[] words, int count) {
        makeRoom(count);
        switch (type.byteSize()) {
            case 1 -> {
                for (int i = 0; i < count; i++) {
                    bytes[i] = (byte) words[i];
                }
                MemorySegment.copy(bytes, 0, memory, JAVA_BYTE, offset, count);
            }
            case 2 -> {
                for (int i = 0; i < count; i++) {
                    shorts[i] = (short) words[i];
                }
                MemorySegment.copy(shorts, 0, memory, JAVA_SHORT_UNALIGNED, offset, count);
            }
            case 4 -> {
                for (int i = 0; i < count; i++) {
                    ints[i] = (int) words[i];
                }
                MemorySegment.copy(ints, 0, memory, JAVA_INT_UNALIGNED, offset, count);
            }
            default -> MemorySegment.copy(words, 0, memory, JAVA_LONG_UNALIGNED, offset, count);
        }
    }

    private void makeRoom(int count) {
        if (type.byteSize() == 1 && bytes.length < count) {
            bytes = new byte[count];
        } else if (type.byteSize() == 2 && shorts.length < count) {
            shorts = new short[count];
        } else if (type.byteSize() == 4 && ints.length < count) {
            ints = new int[count];
        }
    }
}
