package dev.tensite.formats.tensor;

import dev.tensite.BadRequestException;
import dev.tensite.ElementType;
import dev.tensite.LimitExceededException;
import dev.tensite.Tensor;
import dev.tensite.TensorMemory;
import dev.tensite.TensorType;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;

/** Moves a tensor's elements to and from a stream, in chunks, since they may be more than an array of bytes holds. */
final class RawElements {
    private static final int CHUNK_BYTES = 1 << 16;

    private RawElements() {}

    /** The type with extents as a file gives them. */
    static TensorType typeOf(ElementType elementType, List<Long> extents) {
        for (long extent : extents) {
            if (extent < 0) {
                throw new BadRequestException("the shape has the negative extent " + extent);
            }
            if (extent > Integer.MAX_VALUE) {
                throw new LimitExceededException("the shape has an extent above the limit of " + Integer.MAX_VALUE);
            }
        }
        return TensorType.of(
                elementType, extents.stream().mapToInt(Long::intValue).toArray());
    }

    /** The caller has checked that the stream holds as many bytes as the type needs. */
    static Tensor read(InputStream in, TensorType type, ByteOrder order) throws IOException {
        MemorySegment elements = TensorMemory.allocate(type);
        ValueLayout own = layoutOf(type);
        byte[] chunk = chunkFor(type);
        for (long done = 0; done < type.byteSize(); done += chunk.length) {
            int length = (int) Math.min(chunk.length, type.byteSize() - done);
            if (in.readNBytes(chunk, 0, length) < length) {
                throw new EOFException();
            }
            if (type.elementType() == ElementType.BOOL) {
                for (int i = 0; i < length; i++) {
                    chunk[i] = (byte) (chunk[i] == 0 ? 0 : 1);
                }
            }
            long count = length / own.byteSize();
            MemorySegment.copy(MemorySegment.ofArray(chunk), own.withOrder(order), 0, elements, own, done, count);
        }
        return TensorMemory.adopt(type, elements);
    }

    /** Writes in little-endian order. */
    static void write(Tensor tensor, OutputStream out) throws IOException {
        MemorySegment elements = TensorMemory.view(tensor);
        ValueLayout own = layoutOf(tensor.type());
        ValueLayout stored = own.withOrder(ByteOrder.LITTLE_ENDIAN);
        byte[] chunk = chunkFor(tensor.type());
        for (long done = 0; done < elements.byteSize(); done += chunk.length) {
            int length = (int) Math.min(chunk.length, elements.byteSize() - done);
            MemorySegment.copy(elements, own, done, MemorySegment.ofArray(chunk), stored, 0, length / own.byteSize());
            out.write(chunk, 0, length);
        }
    }

    /** Reads a little-endian unsigned number of up to eight bytes. */
    static long readLength(InputStream in, int width) throws IOException {
        byte[] bytes = new byte[Long.BYTES];
        if (in.readNBytes(bytes, 0, width) < width) {
            throw new EOFException();
        }
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getLong();
    }

    static void writeLength(long length, int width, OutputStream out) throws IOException {
        for (int i = 0; i < width; i++) {
            out.write((int) (length >>> (8 * i)));
        }
    }

    private static byte[] chunkFor(TensorType type) {
        return new byte[(int) Math.min(CHUNK_BYTES, type.byteSize())];
    }

    private static ValueLayout layoutOf(TensorType type) {
        int width = type.elementType().byteSize();
        if (width <= 2) {
            return width == 1 ? ValueLayout.JAVA_BYTE : ValueLayout.JAVA_SHORT_UNALIGNED;
        }
        return width == 4 ? ValueLayout.JAVA_INT_UNALIGNED : ValueLayout.JAVA_LONG_UNALIGNED;
    }
}
