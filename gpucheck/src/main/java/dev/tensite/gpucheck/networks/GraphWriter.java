package dev.tensite.gpucheck.networks;

import com.google.protobuf.ByteString;
import dev.tensite.Tensor;
import dev.tensite.formats.onnx.file.DataTypes;
import dev.tensite.formats.onnx.wire.AttributeProto;
import dev.tensite.formats.onnx.wire.GraphProto;
import dev.tensite.formats.onnx.wire.ModelProto;
import dev.tensite.formats.onnx.wire.OpsetProto;
import dev.tensite.formats.onnx.wire.TensorProto;
import java.lang.foreign.MemorySegment;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Writes an ONNX graph node by node. Each method gives the name of the value that it adds. */
final class GraphWriter {
    private static final int OPSET = 17;

    private final GraphProto.Builder graph = GraphProto.newBuilder();
    private final SequencedMap<String, Tensor> weights = new LinkedHashMap<>();

    String input(String name) {
        graph.addInputBuilder().setName(name);
        return name;
    }

    /** A weight whose elements have this mean and standard deviation. */
    String weight(String name, double mean, double deviation, int... shape) {
        weights.put(name, Seeded.floats(name.hashCode(), mean, deviation, shape));
        return initialiser(name, weights.lastEntry().getValue());
    }

    String constant(Tensor value) {
        return initialiser("constant" + graph.getInitializerCount(), value);
    }

    String longs(long... values) {
        return constant(Tensor.of(values));
    }

    String node(String operator, String... inputs) {
        String name = "value" + graph.getNodeCount();
        graph.addNodeBuilder().setOpType(operator).addAllInput(List.of(inputs)).addOutput(name);
        return name;
    }

    /** Gives the last node a list of integers. */
    void attribute(String name, long... values) {
        graph.getNodeBuilder(graph.getNodeCount() - 1)
                .addAttributeBuilder()
                .setName(name)
                .setType(AttributeProto.Kind.INTS)
                .addAllInts(LongStream.of(values).boxed().toList());
    }

    Network giving(String output) {
        graph.addOutputBuilder().setName(output);
        ModelProto model = ModelProto.newBuilder()
                .setIrVersion(8)
                .addOpsetImport(OpsetProto.newBuilder().setVersion(OPSET))
                .setGraph(graph)
                .build();
        return new Network(model.toByteArray(), weights);
    }

    private String initialiser(String name, Tensor value) {
        var bytes = new byte[Math.toIntExact(value.type().byteSize())];
        value.copyTo(MemorySegment.ofArray(bytes));
        TensorProto.Builder tensor = graph.addInitializerBuilder()
                .setName(name)
                .setDataType(DataTypes.code(value.type().elementType()))
                .setRawData(ByteString.copyFrom(bytes));
        IntStream.of(value.type().shape()).forEach(tensor::addDims);
        return name;
    }
}
