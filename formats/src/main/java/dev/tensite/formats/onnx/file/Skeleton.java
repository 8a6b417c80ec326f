package dev.tensite.formats.onnx.file;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.WireFormat;
import dev.tensite.formats.onnx.wire.AttributeProto;
import dev.tensite.formats.onnx.wire.FunctionProto;
import dev.tensite.formats.onnx.wire.GraphProto;
import dev.tensite.formats.onnx.wire.ModelProto;
import dev.tensite.formats.onnx.wire.NodeProto;
import dev.tensite.formats.onnx.wire.RangeProto;
import dev.tensite.formats.onnx.wire.TensorProto;
import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/**
 * A message without its large raw tensors: each is replaced by the range of the file that holds it. The protobuf
 * library aliases only heap arrays, and would copy every weight of a mapped file.
 */
final class Skeleton {
    /** A field up to this size is copied without looking inside. */
    static final int SMALL_BYTES = 1024;

    /** A subgraph lies three messages below its parent, and the deepest leaves lie a few below their graph. */
    static final int MESSAGE_DEPTH = 3 * ModelLimits.NESTING + 8;

    /** Room for a tag and the longest number after it. */
    private static final int HEAD_BYTES = 16;

    /** What a field holds, as far as that matters on the way to raw tensors. */
    enum Kind {
        MODEL,
        FUNCTION,
        GRAPH,
        NODE,
        ATTRIBUTE,
        TENSOR,
        RAW,
        OTHER;

        Kind field(int number) {
            return switch (this) {
                case MODEL ->
                    number == ModelProto.GRAPH_FIELD_NUMBER
                            ? GRAPH
                            : at(number, ModelProto.FUNCTIONS_FIELD_NUMBER, FUNCTION);
                case FUNCTION -> at(number, FunctionProto.NODE_FIELD_NUMBER, NODE);
                case GRAPH ->
                    number == GraphProto.NODE_FIELD_NUMBER
                            ? NODE
                            : at(number, GraphProto.INITIALIZER_FIELD_NUMBER, TENSOR);
                case NODE -> at(number, NodeProto.ATTRIBUTE_FIELD_NUMBER, ATTRIBUTE);
                case ATTRIBUTE ->
                    number == AttributeProto.G_FIELD_NUMBER ? GRAPH : at(number, AttributeProto.T_FIELD_NUMBER, TENSOR);
                // Packed floats have the very bytes of raw ones.
                case TENSOR ->
                    number == TensorProto.FLOAT_DATA_FIELD_NUMBER
                            ? RAW
                            : at(number, TensorProto.RAW_DATA_FIELD_NUMBER, RAW);
                case RAW, OTHER -> OTHER;
            };
        }

        private static Kind at(int number, int wanted, Kind kind) {
            return number == wanted ? kind : OTHER;
        }
    }

    private Skeleton() {}

    /**
     * Strips the message that a file holds.
     *
     * @throws EOFException if a field ends after the message that it is in
     */
    static ByteString of(MemorySegment file, Kind kind) throws IOException {
        return strip(file, 0, file.byteSize(), kind, 0);
    }

    private static ByteString strip(MemorySegment file, long start, long end, Kind kind, int depth) throws IOException {
        if (depth > MESSAGE_DEPTH) {
            throw ModelLimits.tooDeep();
        }
        ByteString.Output bytes = ByteString.newOutput();
        CodedOutputStream output = CodedOutputStream.newInstance(bytes, SMALL_BYTES);
        for (long at = start; at < end; ) {
            Field field = Field.read(file, at, end);
            Kind content = field.length() > SMALL_BYTES ? kind.field(field.number()) : Kind.OTHER;
            switch (content) {
                case OTHER -> output.writeRawBytes(copy(file, at, field.end()));
                case RAW -> output.writeMessage(TensorProto.RAW_RANGE_FIELD_NUMBER, field.range());
                default ->
                    output.writeBytes(field.number(), strip(file, field.start(), field.end(), content, depth + 1));
            }
            at = field.end();
        }
        output.flush();
        return bytes.toByteString();
    }

    private static byte[] copy(MemorySegment file, long start, long end) {
        return file.asSlice(start, end - start).toArray(ValueLayout.JAVA_BYTE);
    }

    /** The content of a length-delimited field, or the empty range after any other. */
    private record Field(int number, long start, long length) {
        static Field read(MemorySegment file, long at, long end) throws IOException {
            CodedInputStream head = CodedInputStream.newInstance(copy(file, at, Math.min(end, at + HEAD_BYTES)));
            int tag = head.readTag();
            long length = 0;
            if (WireFormat.getTagWireType(tag) == WireFormat.WIRETYPE_LENGTH_DELIMITED) {
                length = head.readInt64();
            } else if (!head.skipField(tag)) {
                throw new InvalidProtocolBufferException("a group ends that never began");
            }
            long start = at + head.getTotalBytesRead();
            if (length < 0 || length > end - start) {
                throw new EOFException("a field of " + length + " bytes begins at " + start);
            }
            return new Field(WireFormat.getTagFieldNumber(tag), start, length);
        }

        long end() {
            return start + length;
        }

        RangeProto range() {
            return RangeProto.newBuilder().setOffset(start).setLength(length).build();
        }
    }
}
