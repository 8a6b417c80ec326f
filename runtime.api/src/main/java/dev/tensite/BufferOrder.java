package dev.tensite;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;

/** Reconciles the element type and byte order of an NIO buffer with a tensor's. */
final class BufferOrder {
    private BufferOrder() {}

    /** Returns the buffer's byte order, provided that it can hold the type. */
    static ByteOrder check(Buffer buffer, ElementType type) {
        int integerWidth = type.isInteger() ? type.byteSize() : 0;
        return switch (buffer) {
            case ByteBuffer bytes -> bytes.order();
            case FloatBuffer floats when type == ElementType.FLOAT32 -> floats.order();
            case DoubleBuffer doubles when type == ElementType.FLOAT64 -> doubles.order();
            case ShortBuffer shorts when type.byteSize() == 2 -> shorts.order();
            case IntBuffer ints when integerWidth == 4 -> ints.order();
            case LongBuffer longs when integerWidth == 8 -> longs.order();
            default ->
                throw new BadRequestException(
                        "a " + buffer.getClass().getSimpleName() + " does not hold " + type + " elements");
        };
    }

    /** Reverses the bytes of each element in place if the buffer's order is not the platform's. */
    static void swapIfForeign(Buffer buffer, ElementType type, MemorySegment elements) {
        ByteOrder order = check(buffer, type);
        if (order == ByteOrder.nativeOrder()) {
            return;
        }
        ValueLayout layout = switch (type.byteSize()) {
            case 1 -> ValueLayout.JAVA_BYTE;
            case 2 -> ValueLayout.JAVA_SHORT_UNALIGNED;
            case 4 -> ValueLayout.JAVA_INT_UNALIGNED;
            default -> ValueLayout.JAVA_LONG_UNALIGNED;
        };
        long count = elements.byteSize() / type.byteSize();
        MemorySegment.copy(elements, layout.withOrder(order), 0, elements, layout, 0, count);
    }
}
