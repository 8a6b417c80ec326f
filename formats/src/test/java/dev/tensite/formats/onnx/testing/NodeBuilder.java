package dev.tensite.formats.onnx.testing;

import com.google.protobuf.ByteString;
import dev.tensite.ElementType;
import dev.tensite.Tensor;
import dev.tensite.formats.onnx.file.DataTypes;
import dev.tensite.formats.onnx.wire.AttributeProto;
import dev.tensite.formats.onnx.wire.NodeProto;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Writes one node. */
public final class NodeBuilder {
    private final NodeProto.Builder node = NodeProto.newBuilder();

    private NodeBuilder() {}

    /** The operator may have a domain in front, as in {@code com.microsoft.Gelu}. An empty input is omitted. */
    public static NodeBuilder node(String operator, String... inputs) {
        int dot = operator.lastIndexOf('.');
        NodeBuilder builder = new NodeBuilder();
        builder.node.setDomain(operator.substring(0, Math.max(dot, 0))).setOpType(operator.substring(dot + 1));
        return builder.from(inputs);
    }

    public NodeBuilder from(String... inputs) {
        node.addAllInput(List.of(inputs));
        return this;
    }

    public NodeBuilder to(String... outputs) {
        node.addAllOutput(List.of(outputs));
        return this;
    }

    public NodeBuilder named(String name) {
        node.setName(name);
        return this;
    }

    public NodeBuilder with(String name, Object value) {
        node.addAttribute(attribute(name, value));
        return this;
    }

    /** Inside a function, takes an attribute from the call. */
    public NodeBuilder referring(String name, String toCallers) {
        node.addAttribute(AttributeProto.newBuilder().setName(name).setRefAttrName(toCallers));
        return this;
    }

    public NodeProto build() {
        return node.build();
    }

    /** The Java type of the value gives the kind of the attribute. */
    public static AttributeProto attribute(String name, Object value) {
        AttributeProto.Builder attribute = AttributeProto.newBuilder().setName(name);
        switch (value) {
            case Float real -> attribute.setType(AttributeProto.Kind.FLOAT).setF(real);
            case Integer _, Long _ -> attribute.setType(AttributeProto.Kind.INT).setI(((Number) value).longValue());
            case ElementType type -> attribute.setType(AttributeProto.Kind.INT).setI(DataTypes.code(type));
            case String text -> attribute.setType(AttributeProto.Kind.STRING).setS(ByteString.copyFromUtf8(text));
            case Tensor tensor -> attribute.setType(AttributeProto.Kind.TENSOR).setT(GraphBuilder.encode("", tensor));
            case GraphBuilder graph ->
                attribute.setType(AttributeProto.Kind.GRAPH).setG(graph.build());
            case int[] list -> Arrays.stream(list).forEach(attribute.setType(AttributeProto.Kind.INTS)::addInts);
            case long[] list -> Arrays.stream(list).forEach(attribute.setType(AttributeProto.Kind.INTS)::addInts);
            case float[] list -> {
                attribute.setType(AttributeProto.Kind.FLOATS);
                IntStream.range(0, list.length).forEach(i -> attribute.addFloats(list[i]));
            }
            case String[] list ->
                Arrays.stream(list)
                        .map(ByteString::copyFromUtf8)
                        .forEach(attribute.setType(AttributeProto.Kind.STRINGS)::addStrings);
            default -> throw new IllegalArgumentException("no kind of attribute holds " + value.getClass());
        }
        return attribute.build();
    }
}
