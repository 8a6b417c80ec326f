package dev.tensite.formats.onnx.testing;

import com.google.protobuf.ByteString;
import dev.tensite.ElementType;
import dev.tensite.Tensor;
import dev.tensite.TensorType;
import dev.tensite.formats.onnx.file.DataTypes;
import dev.tensite.formats.onnx.wire.GraphProto;
import dev.tensite.formats.onnx.wire.ModelProto;
import dev.tensite.formats.onnx.wire.OpsetProto;
import dev.tensite.formats.onnx.wire.ShapeProto;
import dev.tensite.formats.onnx.wire.TensorProto;
import dev.tensite.formats.onnx.wire.ValueInfoProto;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Writes a graph, and a model around it. */
public final class GraphBuilder {
    private final GraphProto.Builder graph = GraphProto.newBuilder().setName("graph");

    /** Declares inputs of any type and shape. */
    public GraphBuilder inputs(String... names) {
        Arrays.stream(names).forEach(name -> graph.addInputBuilder().setName(name));
        return this;
    }

    /** Each dimension is a number or a name; the empty name leaves it out. */
    public GraphBuilder input(String name, ElementType type, Object... dimensions) {
        graph.addInput(declare(name, type, dimensions));
        return this;
    }

    public GraphBuilder input(String name, TensorType type) {
        return input(
                name, type.elementType(), Arrays.stream(type.shape()).boxed().toArray());
    }

    public GraphBuilder outputs(String... names) {
        Arrays.stream(names).forEach(name -> graph.addOutputBuilder().setName(name));
        return this;
    }

    public GraphBuilder output(String name, ElementType type, Object... dimensions) {
        graph.addOutput(declare(name, type, dimensions));
        return this;
    }

    public GraphBuilder weight(String name, Tensor value) {
        return weight(encode(name, value));
    }

    public GraphBuilder weight(TensorProto value) {
        graph.addInitializer(value);
        return this;
    }

    public GraphBuilder add(NodeBuilder... nodes) {
        Arrays.stream(nodes).forEach(node -> graph.addNode(node.build()));
        return this;
    }

    public GraphProto build() {
        return graph.build();
    }

    public ModelProto model(int opset) {
        return ModelProto.newBuilder()
                .setIrVersion(10)
                .addOpsetImport(OpsetProto.newBuilder().setVersion(opset))
                .addOpsetImport(
                        OpsetProto.newBuilder().setDomain("com.microsoft").setVersion(1))
                .setGraph(graph)
                .build();
    }

    public static TensorProto encode(String name, Tensor tensor) {
        ByteBuffer bytes = ByteBuffer.allocate((int) tensor.type().byteSize()).order(ByteOrder.LITTLE_ENDIAN);
        tensor.copyTo(bytes);
        return header(name, tensor.type())
                .setRawData(ByteString.copyFrom(bytes.array()))
                .build();
    }

    /** A tensor that has no elements yet. */
    public static TensorProto.Builder header(String name, TensorType type) {
        TensorProto.Builder tensor = TensorProto.newBuilder();
        Arrays.stream(type.shape()).forEach(tensor::addDims);
        return tensor.setName(name).setDataType(DataTypes.code(type.elementType()));
    }

    private static ValueInfoProto declare(String name, ElementType type, Object... dimensions) {
        ValueInfoProto.Builder value = ValueInfoProto.newBuilder().setName(name);
        ShapeProto.Builder shape = value.getTypeBuilder()
                .getTensorTypeBuilder()
                .setElemType(DataTypes.code(type))
                .getShapeBuilder();
        for (Object dimension : dimensions) {
            ShapeProto.Axis.Builder axis = shape.addDimBuilder();
            if (dimension instanceof Number extent) {
                axis.setDimValue(extent.longValue());
            } else if (!dimension.toString().isEmpty()) {
                axis.setDimParam(dimension.toString());
            }
        }
        return value.build();
    }
}
