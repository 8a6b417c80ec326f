package dev.tensite.formats.onnx.file;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Parser;
import dev.tensite.InvalidModelException;
import dev.tensite.LimitExceededException;
import dev.tensite.formats.onnx.wire.ModelProto;
import dev.tensite.formats.onnx.wire.TensorProto;
import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Parses ONNX files, and says what a file is when it is not one. */
public final class ModelFile {
    private static final int SNIFFED_BYTES = 64;

    private ModelFile() {}

    /** Parses a model. Large weights stay in the bytes, where a {@link TensorDecoder} finds them. */
    public static ModelProto parseModel(MemorySegment bytes) {
        if (bytes.byteSize() == 0) {
            throw new InvalidModelException("the file is empty; download or export the model again");
        }
        ModelProto model = parse(ModelProto.parser(), bytes, Skeleton.Kind.MODEL);
        if (!model.hasGraph()) {
            throw unreadable(bytes, "the file is not an ONNX model, or is truncated: it holds no graph", null);
        }
        return model;
    }

    /** Parses a file that holds one tensor. */
    public static TensorProto parseTensor(MemorySegment bytes) {
        TensorProto tensor = parse(TensorProto.parser(), bytes, Skeleton.Kind.TENSOR);
        if (!tensor.hasDataType()) {
            throw unreadable(bytes, "the file is not an ONNX tensor: it names no element type", null);
        }
        return tensor;
    }

    private static <M> M parse(Parser<M> parser, MemorySegment bytes, Skeleton.Kind kind) {
        if (bytes.byteSize() > Integer.MAX_VALUE - 8) {
            throw new LimitExceededException("the file has " + bytes.byteSize()
                    + " bytes but an ONNX file ends at 2 GiB; save it with external data");
        }
        try {
            CodedInputStream input = Skeleton.of(bytes, kind).newCodedInput();
            input.setRecursionLimit(Skeleton.MESSAGE_DEPTH);
            return parser.parseFrom(input);
        } catch (IOException e) {
            // The library has one exception class for every fault, so its text is all there is to go by.
            if (String.valueOf(e.getMessage()).contains("levels of nesting")) {
                throw ModelLimits.tooDeep();
            }
            String noun = kind.name().toLowerCase(Locale.ROOT);
            // Writers put field 1 first: the version of the format, or an extent.
            boolean truncated = e instanceof EOFException && bytes.get(ValueLayout.JAVA_BYTE, 0) == 0x08;
            throw unreadable(
                    bytes,
                    truncated
                            ? "the " + noun + " is truncated after " + bytes.byteSize() + " bytes; download it again"
                            : "the file is not an ONNX " + noun + ", or is damaged",
                    e);
        }
    }

    private static InvalidModelException unreadable(MemorySegment bytes, String otherwise, @Nullable Exception cause) {
        return new InvalidModelException(otherKind(bytes).orElse(otherwise), cause);
    }

    /** Recognises the files that are most often taken for ONNX, by their first bytes. */
    static Optional<String> otherKind(MemorySegment bytes) {
        byte[] head =
                bytes.asSlice(0, Math.min(SNIFFED_BYTES, bytes.byteSize())).toArray(ValueLayout.JAVA_BYTE);
        String start = new String(head, StandardCharsets.ISO_8859_1);
        if (start.startsWith("version https://git-lfs")) {
            return Optional.of("the file is a Git LFS pointer, not the content; fetch that with \"git lfs pull\"");
        }
        if (start.startsWith("PK\3\4")) {
            return notOnnx("a ZIP archive, such as a PyTorch checkpoint; unpack it or export it to ONNX");
        }
        if (start.startsWith("\37\213")) {
            return notOnnx("compressed with gzip; unpack it first");
        }
        if (start.stripLeading().startsWith("<")) {
            return notOnnx("a web page or XML; check the address that it was downloaded from");
        }
        if (start.startsWith("GGUF") || start.startsWith("TFL3", 4) || start.startsWith("ORTM", 4)) {
            return notOnnx("a GGUF, TensorFlow Lite or ORT model; use the model's ONNX export");
        }
        return Optional.empty();
    }

    private static Optional<String> notOnnx(String what) {
        return Optional.of("the file is not ONNX but " + what);
    }
}
