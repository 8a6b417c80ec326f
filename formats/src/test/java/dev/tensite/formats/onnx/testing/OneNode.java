package dev.tensite.formats.onnx.testing;

import dev.tensite.Tensor;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/** Runs a model of one node, whose operands are all inputs of the call. */
public final class OneNode {
    private final String operator;
    private final int opset;
    private final Map<String, Object> attributes = new LinkedHashMap<>();

    private OneNode(String operator, int opset) {
        this.operator = operator;
        this.opset = opset;
    }

    public static OneNode op(String operator, int opset) {
        return new OneNode(operator, opset);
    }

    public OneNode with(String attribute, Object value) {
        attributes.put(attribute, value);
        return this;
    }

    /** A null input is omitted. The node is named "tested". */
    public Tensor run(Tensor... inputs) {
        return outputs(1, inputs).getFirst();
    }

    public List<Tensor> outputs(int count, Tensor... inputs) {
        String[] outputs = IntStream.range(0, count).mapToObj(i -> "y" + i).toArray(String[]::new);
        NodeBuilder node = NodeBuilder.node(operator).to(outputs).named("tested");
        attributes.forEach(node::with);
        GraphBuilder graph = new GraphBuilder();
        for (int i = 0; i < inputs.length; i++) {
            node.from(inputs[i] == null ? "" : "x" + i);
            if (inputs[i] != null) {
                graph.input("x" + i, inputs[i].type());
            }
        }
        Tensor[] given = Arrays.stream(inputs).filter(Objects::nonNull).toArray(Tensor[]::new);
        return ReferenceRuntime.run(graph.add(node).outputs(outputs).model(opset), given);
    }
}
