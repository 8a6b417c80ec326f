package dev.tensite.server.protocol;

import dev.tensite.ElementType;
import dev.tensite.Tensor;
import dev.tensite.TensorMemory;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;

/** Elements as the binary extension has them: dense, row-major and little-endian. */
final class BinaryElements {
    private static final int PIECE = 256 << 10;

    private BinaryElements() {}

    static void read(InputStream source, ElementType type, MemorySegment target) throws IOException {
        byte[] piece = new byte[(int) Math.min(PIECE, target.byteSize())];
        ValueLayout layout = layoutOf(type);
        for (long done = 0; done < target.byteSize(); done += piece.length) {
            int length = (int) Math.min(piece.length, target.byteSize() - done);
            if (source.readNBytes(piece, 0, length) < length) {
                throw new EOFException();
            }
            if (type == ElementType.BOOL) {
                for (int i = 0; i < length; i++) {
                    piece[i] = (byte) (piece[i] == 0 ? 0 : 1);
                }
            }
            MemorySegment.copy(
                    MemorySegment.ofArray(piece),
                    layout.withOrder(ByteOrder.LITTLE_ENDIAN),
                    0,
                    target,
                    layout,
                    done,
                    length / type.byteSize());
        }
    }

    static void write(Tensor tensor, OutputStream target) throws IOException {
        MemorySegment source = TensorMemory.view(tensor);
        byte[] piece = new byte[(int) Math.min(PIECE, source.byteSize())];
        ValueLayout layout = layoutOf(tensor.elementType());
        for (long done = 0; done < source.byteSize(); done += piece.length) {
            int length = (int) Math.min(piece.length, source.byteSize() - done);
            MemorySegment.copy(
                    source,
                    layout,
                    done,
                    MemorySegment.ofArray(piece),
                    layout.withOrder(ByteOrder.LITTLE_ENDIAN),
                    0,
                    length / layout.byteSize());
            target.write(piece, 0, length);
        }
    }

    private static ValueLayout layoutOf(ElementType type) {
        return switch (type.byteSize()) {
            case 1 -> ValueLayout.JAVA_BYTE;
            case 2 -> ValueLayout.JAVA_SHORT_UNALIGNED;
            case 4 -> ValueLayout.JAVA_INT_UNALIGNED;
            default -> ValueLayout.JAVA_LONG_UNALIGNED;
        };
    }
}
