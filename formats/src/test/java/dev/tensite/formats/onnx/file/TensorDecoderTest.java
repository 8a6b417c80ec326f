package dev.tensite.formats.onnx.file;

import static dev.tensite.formats.onnx.testing.GraphBuilder.encode;
import static dev.tensite.formats.onnx.testing.GraphBuilder.header;
import static dev.tensite.formats.onnx.testing.Tensors.counting;
import static dev.tensite.formats.onnx.testing.Tensors.floats;
import static dev.tensite.formats.onnx.testing.Tensors.longs;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import dev.tensite.ElementType;
import dev.tensite.InvalidModelException;
import dev.tensite.LimitExceededException;
import dev.tensite.Tensor;
import dev.tensite.TensorMemory;
import dev.tensite.TensorType;
import dev.tensite.UnsupportedException;
import dev.tensite.formats.onnx.testing.GraphBuilder;
import dev.tensite.formats.onnx.testing.Tensors;
import dev.tensite.formats.onnx.wire.ModelProto;
import dev.tensite.formats.onnx.wire.RangeProto;
import dev.tensite.formats.onnx.wire.SparseTensorProto;
import dev.tensite.formats.onnx.wire.TensorProto;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TensorDecoderTest {
    private static Tensor decode(TensorProto.Builder proto) {
        return TensorFile.decode(MemorySegment.ofArray(proto.build().toByteArray()))
                .tensor();
    }

    private static TensorProto.Builder pair(ElementType type) {
        return header("t", TensorType.of(type, 2));
    }

    private static Tensor sparse(Tensor indices, long... shape) {
        SparseTensorProto.Builder proto = SparseTensorProto.newBuilder()
                .setValues(encode("s", floats(5, 7)))
                .setIndices(encode("", indices));
        Arrays.stream(shape).forEach(proto::addDims);
        return new TensorDecoder(MemorySegment.NULL, null, Arena.ofAuto()).decode(proto.build());
    }

    @Test
    void rawDataOfEveryTypeAndSize() {
        for (ElementType type : ElementType.values()) {
            for (Tensor tensor : List.of(counting(), counting(0, 3), counting(2, 3), counting(50, 41))) {
                assertThat(decode(encode("t", tensor.cast(type)).toBuilder())).isEqualTo(tensor.cast(type));
            }
        }
    }

    @Test
    void everyFieldOfNumbers() {
        assertThat(Tensors.values(
                        decode(pair(ElementType.FLOAT32).addFloatData(1.5f).addFloatData(-2))))
                .containsExactly(1.5, -2);
        assertThat(Tensors.values(
                        decode(pair(ElementType.FLOAT64).addDoubleData(0.1).addDoubleData(2))))
                .containsExactly(0.1, 2);
        assertThat(Tensors.values(
                        decode(pair(ElementType.INT64).addInt64Data(-1).addInt64Data(1L << 40))))
                .containsExactly(-1, 0x1p40);
        assertThat(Tensors.values(
                        decode(pair(ElementType.UINT32).addUint64Data(1L << 31).addUint64Data(1))))
                .containsExactly(0x1p31, 1);
        assertThat(Tensors.values(
                        decode(pair(ElementType.UINT64).addUint64Data(1L << 63).addUint64Data(1))))
                .containsExactly(0x1p63, 1);
        assertThat(Tensors.values(
                        decode(pair(ElementType.INT8).addInt32Data(-128).addInt32Data(127))))
                .containsExactly(-128, 127);
        assertThat(Tensors.values(
                        decode(pair(ElementType.BOOL).addInt32Data(256).addInt32Data(0))))
                .containsExactly(1, 0);
        assertThat(Tensors.values(
                        decode(pair(ElementType.FLOAT16).addInt32Data(0x3C00).addInt32Data(0xC000))))
                .containsExactly(1, -2);
        assertThat(Tensors.values(
                        decode(pair(ElementType.BFLOAT16).addInt32Data(0x3F80).addInt32Data(0xC000))))
                .containsExactly(1, -2);
    }

    @Test
    void aLargeWeightIsAViewOfTheFile() {
        byte[] bytes = new GraphBuilder()
                .weight("w", counting(64, 64))
                .outputs("w")
                .model(13)
                .toByteArray();
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment file = arena.allocateFrom(ValueLayout.JAVA_BYTE, bytes);
            ModelProto model = ModelFile.parseModel(file);
            Tensor weight =
                    new TensorDecoder(file, null, arena).decode(model.getGraph().getInitializer(0));
            assertThat(model.getSerializedSize()).isLessThan(200);
            assertThat(weight).isEqualTo(counting(64, 64));
            assertThat(TensorMemory.view(weight).asOverlappingSlice(file)).isPresent();
        }
    }

    @Test
    void aLongListOfFloatsReadsLikeRawData() {
        TensorProto.Builder proto = header("t", counting(1000).type());
        IntStream.range(0, 1000).forEach(proto::addFloatData);
        assertThat(decode(proto)).isEqualTo(counting(1000));
    }

    @Test
    void claimedSizesAreCheckedBeforeAllocation() {
        TensorProto.Builder huge = header("big", TensorType.of(ElementType.FLOAT64, 40_000, 50_000));
        RangeProto outside = RangeProto.newBuilder().setLength(16_000_000_000L).build();
        for (TensorProto.Builder lying : List.of(
                huge.clone().addDoubleData(1),
                huge.clone().setRawData(ByteString.copyFromUtf8("12345678")),
                huge.clone().setRawRange(outside),
                huge.clone().addDims(-1))) {
            assertThatThrownBy(() -> decode(lying))
                    .isInstanceOf(InvalidModelException.class)
                    .hasMessageContaining("\"big\"");
        }
        assertThatThrownBy(() -> decode(huge.clone().addDims(1L << 40))).isInstanceOf(LimitExceededException.class);
    }

    @Test
    void aTypeThatTensiteLacksIsNamed() {
        assertThatThrownBy(() -> decode(TensorProto.newBuilder().setDataType(22)))
                .isInstanceOf(UnsupportedException.class)
                .hasMessageContaining("int4");
    }

    @Test
    void sparseTensorsTakePositionsOrCoordinates() {
        Tensor dense = floats(0, 5, 0, 0, 0, 7).reshape(2, 3);
        assertThat(sparse(longs(1, 5), 2, 3)).isEqualTo(dense);
        assertThat(sparse(longs(0, 1, 1, 2).reshape(2, 2), 2, 3)).isEqualTo(dense);
        assertThatThrownBy(() -> sparse(longs(1, 6), 2, 3)).isInstanceOf(InvalidModelException.class);
        assertThatThrownBy(() -> sparse(longs(1, 5), 40_000, 50_000)).isInstanceOf(LimitExceededException.class);
    }
}
