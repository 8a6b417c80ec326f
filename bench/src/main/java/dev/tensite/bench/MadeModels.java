package dev.tensite.bench;

import dev.tensite.ElementType;
import dev.tensite.Tensor;
import dev.tensite.TensorType;
import dev.tensite.core.graph.Shapes;
import dev.tensite.formats.onnx.file.DataTypes;
import dev.tensite.formats.onnx.wire.GraphProto;
import dev.tensite.formats.onnx.wire.ModelProto;
import dev.tensite.formats.onnx.wire.OpsetProto;
import dev.tensite.formats.onnx.wire.TensorProto;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** ONNX models of any size with seeded weights, whose one input has {@value #WIDTH} features on its last axis. */
final class MadeModels {
    private static final int WIDTH = 128;
    private static final String INPUT = "x";

    private final GraphProto.Builder graph = GraphProto.newBuilder();

    private MadeModels() {}

    /** Residual layers of four nodes, each with weights of its own. */
    static byte[] residual(int nodes) {
        MadeModels model = new MadeModels();
        String x = INPUT;
        while (model.graph.getNodeCount() < nodes) {
            String product = model.node("MatMul", x, model.weight(WIDTH, WIDTH));
            x = model.node("Add", x, model.node("Tanh", model.node("Add", product, model.weight(WIDTH))));
        }
        return model.giving(x);
    }

    static byte[] lstm() {
        MadeModels model = new MadeModels();
        return model.giving(
                model.node("LSTM", INPUT, model.weight(1, 4 * WIDTH, WIDTH), model.weight(1, 4 * WIDTH, WIDTH)));
    }

    static Map<String, Tensor> inputs(int... leading) {
        return Map.of(INPUT, random(0, Shapes.splice(leading, leading.length, leading.length, WIDTH)));
    }

    private static Tensor random(long seed, int... shape) {
        long size = TensorType.of(ElementType.FLOAT32, shape).size();
        return Tensor.of(new SplittableRandom(seed).doubles(size, -0.1, 0.1).toArray())
                .cast(ElementType.FLOAT32)
                .reshape(shape);
    }

    private String weight(int... shape) {
        String name = "w" + graph.getInitializerCount();
        TensorProto.Builder tensor =
                TensorProto.newBuilder().setName(name).setDataType(DataTypes.code(ElementType.FLOAT32));
        Arrays.stream(shape).forEach(tensor::addDims);
        for (float value : random(1L + graph.getInitializerCount(), shape).toFloatArray()) {
            tensor.addFloatData(value);
        }
        graph.addInitializer(tensor);
        return name;
    }

    private String node(String operator, String... inputs) {
        String name = "y" + graph.getNodeCount();
        graph.addNodeBuilder().setOpType(operator).addAllInput(List.of(inputs)).addOutput(name);
        return name;
    }

    private byte[] giving(String output) {
        graph.addInputBuilder().setName(INPUT);
        graph.addOutputBuilder().setName(output);
        return ModelProto.newBuilder()
                .setIrVersion(10)
                .addOpsetImport(OpsetProto.newBuilder().setVersion(17))
                .setGraph(graph)
                .build()
                .toByteArray();
    }
}
