package dev.tensite.itest;

import com.google.protobuf.ByteString;
import com.google.protobuf.TextFormat;
import dev.tensite.Tensor;
import dev.tensite.TensorMemory;
import dev.tensite.formats.onnx.wire.ModelProto;
import dev.tensite.formats.onnx.wire.TensorProto;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Small ONNX files. */
public final class Models {
    private static final int FLOAT = 1;
    private static final String MATRIX =
            "type { tensor_type { elem_type: 1 shape { dim { dim_param: 'rows' } dim { dim_param: 'columns' } } } }";

    private Models() {}

    /** {@code sum = a + b}, on float matrices. */
    public static byte[] add() {
        return model("node { op_type: 'Add' input: 'a' input: 'b' output: 'sum' }", "a", "b")
                .build()
                .toByteArray();
    }

    /** Two operators that nobody has, one with a terminal's escape sequence in its name. */
    static byte[] unsupported() {
        String nodes = """
                node { op_type: 'Frobnicate' input: 'a' output: 'half' }
                node { op_type: 'Clear\\033[2J' input: 'half' input: 'b' output: 'sum' }
                """;
        return model(nodes, "a", "b").build().toByteArray();
    }

    /** {@code sum = a x weights}, with square weights that are all 1. */
    static byte[] product(int size) {
        ModelProto.Builder model = model("node { op_type: 'MatMul' input: 'a' input: 'weights' output: 'sum' }", "a");
        model.getGraphBuilder().addInitializer(proto(ones(size, size)).setName("weights"));
        return model.build().toByteArray();
    }

    static Tensor ones(int rows, int columns) {
        float[] values = new float[rows * columns];
        Arrays.fill(values, 1);
        return Tensor.of(values, rows, columns);
    }

    static Tensor row(float... values) {
        return Tensor.of(values, 1, values.length);
    }

    /** A float tensor as a {@code .pb} file has it. */
    static TensorProto.Builder proto(Tensor tensor) {
        return TensorProto.newBuilder()
                .setDataType(FLOAT)
                .addAllDims(IntStream.of(tensor.shape()).asLongStream().boxed().toList())
                .setRawData(ByteString.copyFrom(TensorMemory.view(tensor).toArray(ValueLayout.JAVA_BYTE)));
    }

    private static ModelProto.Builder model(String nodes, String... inputs) {
        String declared = Stream.of(inputs)
                .map(name -> "input { name: '" + name + "' " + MATRIX + " }")
                .collect(Collectors.joining());
        String text = "ir_version: 8 opset_import { version: 17 } graph { " + nodes + declared + "output { name: 'sum' "
                + MATRIX + " } }";
        try {
            return TextFormat.parse(text, ModelProto.class).toBuilder();
        } catch (TextFormat.ParseException failure) {
            throw new IllegalArgumentException(failure);
        }
    }
}
