package dev.tensite.formats.onnx.file;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import dev.tensite.ElementType;
import dev.tensite.InvalidModelException;
import dev.tensite.LimitExceededException;
import dev.tensite.TensiteException;
import dev.tensite.Tensor;
import dev.tensite.TensorMemory;
import dev.tensite.TensorType;
import dev.tensite.UnsupportedException;
import dev.tensite.formats.onnx.wire.RangeProto;
import dev.tensite.formats.onnx.wire.SparseTensorProto;
import dev.tensite.formats.onnx.wire.TensorProto;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decodes the tensors of one file. Large ones are views of the file's bytes or of mapped files, and not copies. */
public final class TensorDecoder {
    static final int EXTERNAL = 1;

    private final MemorySegment bytes;
    private final Arena arena;
    private final ExternalData externalData;
    private long sparseBytes;

    /**
     * Decodes tensors that are usable for as long as the bytes and the arena are.
     *
     * @param bytes what the messages were parsed from
     * @param file where the bytes came from, if from a file
     */
    public TensorDecoder(MemorySegment bytes, @Nullable Path file, Arena arena) {
        this.bytes = bytes;
        this.arena = arena;
        this.externalData = new ExternalData(file, arena);
    }

    /** The mapped files that the tensors decoded so far may lie in. */
    public List<MemorySegment> mappings() {
        return Stream.concat(Stream.of(bytes), externalData.files())
                .filter(MemorySegment::isMapped)
                .toList();
    }

    public Tensor decode(TensorProto proto) {
        try {
            return dense(proto);
        } catch (TensiteException e) {
            throw Faults.within("tensor \"" + proto.getName() + "\"", e);
        }
    }

    public Tensor decode(SparseTensorProto proto) {
        try {
            return sparse(proto);
        } catch (TensiteException e) {
            throw Faults.within("sparse tensor \"" + proto.getValues().getName() + "\"", e);
        }
    }

    private Tensor dense(TensorProto proto) {
        TensorType type = typeOf(DataTypes.of(proto.getDataType()), proto.getDimsList());
        if (proto.hasSegment()) {
            throw new UnsupportedException("tensors that are split into segments are not supported");
        }
        if (proto.getDataLocation() == EXTERNAL) {
            return fromBytes(type, externalData.find(proto.getExternalDataList(), type.byteSize()));
        }
        if (!proto.hasRawRange() && proto.getRawData().isEmpty()) {
            return fromNumbers(type, proto);
        }
        MemorySegment raw = proto.hasRawRange()
                ? inFile(proto.getRawRange())
                : MemorySegment.ofArray(proto.getRawData().toByteArray());
        if (raw.byteSize() != type.byteSize()) {
            throw new InvalidModelException(type + " needs " + type.byteSize() + " bytes but has " + raw.byteSize());
        }
        return fromBytes(type, raw);
    }

    private MemorySegment inFile(RangeProto range) {
        if (range.getOffset() < 0
                || range.getLength() < 0
                || range.getLength() > bytes.byteSize() - range.getOffset()) {
            throw new InvalidModelException("its elements lie outside the file");
        }
        return bytes.asSlice(range.getOffset(), range.getLength());
    }

    private static TensorType typeOf(ElementType elementType, List<Long> dims) {
        int[] shape = new int[dims.size()];
        for (int axis = 0; axis < shape.length; axis++) {
            long extent = dims.get(axis);
            if (extent < 0) {
                throw new InvalidModelException("it has the negative extent " + extent);
            }
            if (extent > Integer.MAX_VALUE) {
                throw new LimitExceededException("extent " + extent + " is above the limit of " + Integer.MAX_VALUE);
            }
            shape[axis] = (int) extent;
        }
        return TensorType.of(elementType, shape);
    }

    private static Tensor fromBytes(TensorType type, MemorySegment bytes) {
        if (ByteOrder.nativeOrder() != ByteOrder.LITTLE_ENDIAN) {
            return Tensor.copyOf(type, bytes.asByteBuffer().order(ByteOrder.LITTLE_ENDIAN));
        }
        // Shapes and scalars are read at every trace, which is quickest from the heap. A copy makes every true a 1.
        boolean copied = type.byteSize() <= Skeleton.SMALL_BYTES || type.elementType() == ElementType.BOOL;
        return copied ? Tensor.copyOf(type, bytes) : TensorMemory.adopt(type, bytes);
    }

    private static Tensor fromNumbers(TensorType type, TensorProto proto) {
        ElementType element = type.elementType();
        if (element == ElementType.FLOAT32) {
            MemorySegment elements = room(type, proto.getFloatDataCount());
            for (int i = 0; i < type.size(); i++) {
                elements.setAtIndex(JAVA_FLOAT, i, proto.getFloatData(i));
            }
            return TensorMemory.adopt(type, elements);
        }
        if (element == ElementType.FLOAT64) {
            MemorySegment elements = room(type, proto.getDoubleDataCount());
            for (int i = 0; i < type.size(); i++) {
                elements.setAtIndex(JAVA_DOUBLE, i, proto.getDoubleData(i));
            }
            return TensorMemory.adopt(type, elements);
        }
        if (element == ElementType.INT64) {
            return fromBits(type, proto.getInt64DataCount(), proto::getInt64Data);
        }
        if (element == ElementType.UINT32 || element == ElementType.UINT64) {
            return fromBits(type, proto.getUint64DataCount(), proto::getUint64Data);
        }
        if (element == ElementType.BOOL) {
            return fromBits(type, proto.getInt32DataCount(), i -> proto.getInt32Data(i) == 0 ? 0 : 1);
        }
        return fromBits(type, proto.getInt32DataCount(), proto::getInt32Data);
    }

    private static Tensor fromBits(TensorType type, int count, IntToLongFunction bits) {
        MemorySegment elements = room(type, count);
        int width = type.elementType().byteSize();
        for (int i = 0; i < count; i++) {
            long value = bits.applyAsLong(i);
            switch (width) {
                case 1 -> elements.setAtIndex(ValueLayout.JAVA_BYTE, i, (byte) value);
                case 2 -> elements.setAtIndex(ValueLayout.JAVA_SHORT, i, (short) value);
                case 4 -> elements.setAtIndex(ValueLayout.JAVA_INT, i, (int) value);
                default -> elements.setAtIndex(ValueLayout.JAVA_LONG, i, value);
            }
        }
        return TensorMemory.adopt(type, elements);
    }

    private static MemorySegment room(TensorType type, int count) {
        if (count != type.size()) {
            throw new InvalidModelException(type + " needs " + type.size() + " elements but has " + count);
        }
        return TensorMemory.allocate(type);
    }

    private Tensor sparse(SparseTensorProto proto) {
        Tensor values = dense(proto.getValues());
        TensorType type = typeOf(values.elementType(), proto.getDimsList());
        long[] positions = values.size() == 0 ? new long[0] : positions(dense(proto.getIndices()), values, type);
        sparseBytes += type.byteSize();
        long limit = ModelLimits.SPARSE_BYTES + ModelLimits.SPARSE_RATIO * bytes.byteSize();
        if (sparseBytes > limit) {
            throw new LimitExceededException("sparse tensors expand beyond " + limit
                    + " bytes, the limit for a file of this size; save them dense");
        }
        int width = type.elementType().byteSize();
        MemorySegment elements = arena.allocate(type.byteSize(), Long.BYTES);
        for (int i = 0; i < positions.length; i++) {
            MemorySegment.copy(TensorMemory.view(values), (long) i * width, elements, positions[i] * width, width);
        }
        return TensorMemory.adopt(type, elements);
    }

    /** Indices are either one flat position or one row of coordinates for each value. */
    private static long[] positions(Tensor indices, Tensor values, TensorType type) {
        int[] extents = indices.rank() == 1 ? new int[] {(int) type.size()} : type.shape();
        if (!indices.elementType().isInteger() || indices.size() != values.size() * extents.length) {
            throw new InvalidModelException("indices " + indices + " do not place " + values + " in " + type);
        }
        long[] coordinates = indices.cast(ElementType.INT64).toLongArray();
        long[] positions = new long[(int) values.size()];
        for (int i = 0; i < coordinates.length; i++) {
            int extent = extents[i % extents.length];
            if (coordinates[i] < 0 || coordinates[i] >= extent) {
                throw new InvalidModelException("index " + coordinates[i] + " is outside " + type);
            }
            positions[i / extents.length] = positions[i / extents.length] * extent + coordinates[i];
        }
        return positions;
    }
}
