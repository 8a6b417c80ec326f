package dev.tensite.formats.tensor;

import dev.tensite.BadRequestException;
import dev.tensite.LimitExceededException;
import dev.tensite.Tensor;
import dev.tensite.TensorType;
import dev.tensite.UnsupportedException;
import dev.tensite.core.reference.Interpreter;
import dev.tensite.program.Ints;
import dev.tensite.program.View;
import dev.tensite.site.CallContext;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** One array in numpy's format: a signature, a version, the length of the header, the header and the elements. */
final class Npy {
    private static final String SIGNATURE = "\223NUMPY";
    private static final int VERSION_BYTES = 2;
    private static final int ALIGNMENT = 64;

    /** Only structured arrays have headers of more than a few hundred bytes. */
    private static final int MAX_HEADER_BYTES = 1 << 20;

    private Npy() {}

    static Tensor read(Path file, HeapBudget budget) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return read(in, Files.size(file), budget);
        }
    }

    /** Reads a stream of the given length to its end. */
    static Tensor read(InputStream in, long length, HeapBudget budget) throws IOException {
        checkSignature(latin1(in.readNBytes(SIGNATURE.length())));
        long version = RawElements.readLength(in, VERSION_BYTES);
        if (version < 1 || version > 3) {
            throw new UnsupportedException("it has version " + (version & 0xFF) + "." + (version >> 8)
                    + " of the .npy format, but only 1.0, 2.0 and 3.0 are known");
        }
        int lengthBytes = version == 1 ? 2 : 4;
        long headerBytes = RawElements.readLength(in, lengthBytes);
        long dataBytes = length - SIGNATURE.length() - VERSION_BYTES - lengthBytes - headerBytes;
        if (dataBytes < 0) {
            throw new EOFException();
        }
        if (headerBytes > MAX_HEADER_BYTES) {
            throw new LimitExceededException("its header is above the limit of " + MAX_HEADER_BYTES + " bytes");
        }
        // Version 3 is UTF-8, but only in the names of fields, and arrays that have those are refused.
        NpyHeader header = NpyHeader.parse(latin1(in.readNBytes((int) headerBytes)));
        TensorType type = header.type();
        if (dataBytes != type.byteSize()) {
            String cause = dataBytes < type.byteSize() ? "it is truncated" : "save one array to a file, or use .npz";
            throw new BadRequestException(
                    type + " needs " + type.byteSize() + " bytes but " + dataBytes + " follow the header; " + cause);
        }
        boolean transposed = header.fortranOrder() && type.rank() > 1;
        budget.reserve(transposed ? 2 * dataBytes : dataBytes);
        Tensor stored = RawElements.read(in, type, header.order());
        return transposed ? fromColumnMajor(stored) : stored;
    }

    static void write(Tensor tensor, OutputStream out) throws IOException {
        String dictionary = NpyHeader.format(tensor.type());
        int unpadded = SIGNATURE.length() + VERSION_BYTES + Short.BYTES + dictionary.length() + 1;
        String header = dictionary + " ".repeat(Math.floorMod(-unpadded, ALIGNMENT)) + "\n";
        out.write(SIGNATURE.getBytes(StandardCharsets.ISO_8859_1));
        RawElements.writeLength(1, VERSION_BYTES, out);
        RawElements.writeLength(header.length(), Short.BYTES, out);
        out.write(header.getBytes(StandardCharsets.ISO_8859_1));
        RawElements.write(tensor, out);
    }

    private static void checkSignature(String start) {
        if (start.startsWith("\200")) {
            throw new UnsupportedException("it holds pickled Python objects, which are never loaded; use numpy.save");
        }
        if (start.startsWith("PK")) {
            throw new BadRequestException("it is a ZIP archive and no array; if numpy.savez wrote it, name it .npz");
        }
        if (!start.equals(SIGNATURE)) {
            throw new BadRequestException("it does not start as a numpy array does; write it with numpy.save");
        }
    }

    private static Tensor fromColumnMajor(Tensor stored) {
        int[] shape = stored.shape();
        int[] strides = new int[shape.length];
        Arrays.setAll(strides, axis -> axis == 0 ? 1 : strides[axis - 1] * shape[axis - 1]);
        View view = new View(Ints.of(shape), 0, Ints.of(strides));
        return Interpreter.evaluate(view, List.of(stored), List.of(stored.type()), "", CallContext.unobserved())
                .getFirst();
    }

    private static String latin1(byte[] bytes) {
        return new String(bytes, StandardCharsets.ISO_8859_1);
    }
}
