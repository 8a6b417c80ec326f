package dev.tensite.formats.onnx.graph;

import static dev.tensite.formats.onnx.testing.NodeBuilder.attribute;
import static dev.tensite.formats.onnx.testing.NodeBuilder.node;
import static dev.tensite.formats.onnx.testing.OneNode.op;
import static dev.tensite.formats.onnx.testing.ReferenceRuntime.load;
import static dev.tensite.formats.onnx.testing.ReferenceRuntime.run;
import static dev.tensite.formats.onnx.testing.Tensors.floats;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tensite.BadRequestException;
import dev.tensite.ElementType;
import dev.tensite.InvalidModelException;
import dev.tensite.LimitExceededException;
import dev.tensite.Model;
import dev.tensite.RunOptions;
import dev.tensite.Tensor;
import dev.tensite.formats.onnx.file.ModelLimits;
import dev.tensite.formats.onnx.testing.GraphBuilder;
import dev.tensite.formats.onnx.testing.NodeBuilder;
import dev.tensite.formats.onnx.wire.FunctionProto;
import dev.tensite.formats.onnx.wire.ModelProto;
import dev.tensite.formats.onnx.wire.OpsetProto;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class GraphStructureTest {
    private static GraphBuilder graph(NodeBuilder... nodes) {
        return new GraphBuilder().inputs("x").add(nodes).outputs("y");
    }

    private static FunctionProto.Builder function(String name, NodeBuilder... nodes) {
        FunctionProto.Builder function =
                FunctionProto.newBuilder().setDomain("local").setName(name);
        Arrays.stream(nodes).forEach(node -> function.addNode(node.build()));
        return function.addInput("x").addOutput("y");
    }

    private static ModelProto withFunctions(GraphBuilder graph, List<FunctionProto.Builder> functions) {
        ModelProto.Builder model = graph.model(18).toBuilder();
        functions.forEach(model::addFunctions);
        return model.build();
    }

    private static void assertInvalid(ModelProto model, String... words) {
        assertThatThrownBy(() -> load(model))
                .isInstanceOf(InvalidModelException.class)
                .hasMessageContainingAll(words);
    }

    @Test
    void sixThousandNodesRunInEitherOrder() {
        List<NodeBuilder> chain = IntStream.range(0, 6000)
                .mapToObj(i -> node("Add", i == 0 ? "x" : "v" + i, "x").to(i == 5999 ? "y" : "v" + (i + 1)))
                .toList();
        for (List<NodeBuilder> order : List.of(chain, chain.reversed())) {
            ModelProto model = graph(order.toArray(NodeBuilder[]::new)).model(13);
            assertThat(run(model, floats(1, 2))).containsExactly(floats(6001, 12_002));
        }
    }

    @Test
    void aBranchWaitsForWhatItCaptures() {
        GraphBuilder branch =
                new GraphBuilder().add(node("Neg", "late").to("z")).outputs("z");
        NodeBuilder choice = node("If", "x")
                .with("then_branch", branch)
                .with("else_branch", branch)
                .to("y");
        ModelProto model = graph(
                        choice,
                        node("Cast", "x").with("to", ElementType.FLOAT32).to("late"))
                .model(13);
        assertThat(run(model, Tensor.scalar(true))).containsExactly(Tensor.scalar(-1f));
    }

    @Test
    void brokenWiringIsNamed() {
        assertInvalid(graph(node("Neg", "b").to("y"), node("Neg", "y").to("b")).model(13), "cycle", "Neg node");
        assertInvalid(graph(node("Neg", "nowhere").to("y").named("n1")).model(13), "\"nowhere\"", "\"n1\"");
        assertInvalid(graph(node("Neg", "x").to("y"), node("Abs", "x").to("y")).model(13), "\"y\" is defined twice");
        assertInvalid(graph().model(13), "\"y\"");
    }

    @Test
    void anInitialiserWithoutANameIsRefused() {
        ModelProto.Builder model = graph(node("Neg", "x").to("y")).model(13).toBuilder();
        model.getGraphBuilder().addInitializerBuilder().setDataType(1).addFloatData(1);

        assertInvalid(model.build(), "has no name");
    }

    @Test
    void malformedAttributesAndInputsNameTheNode() {
        assertThatThrownBy(() -> op("Softmax", 13).with("axis", "last").run(floats(1)))
                .isInstanceOf(InvalidModelException.class)
                .hasMessageContainingAll("Softmax node \"tested\"", "\"axis\" must be an integer");
        assertThatThrownBy(() -> op("Add", 13).run(floats(1)))
                .hasMessageContainingAll("\"tested\"", "input 1 is missing");
        assertThatThrownBy(() -> op("Neg", 13).outputs(2, floats(1)))
                .hasMessageContainingAll("\"tested\"", "no output 1");
        assertThatThrownBy(() -> op("Add", 13).run(floats(1, 2), floats(1, 2, 3)))
                .isInstanceOf(BadRequestException.class)
                .hasMessageContainingAll("\"tested\"", "broadcast");
    }

    @Test
    void onlyWhatAWantedOutputNeedsIsTraced() {
        GraphBuilder graph = graph(
                node("Neg", "x").to("y"),
                node("Squeeze", "x").with("axes", new int[] {0}).to("bad"));
        try (Model model = load(graph.outputs("bad").model(11))) {
            Map<String, Tensor> inputs = Map.of("x", floats(1, 2));
            assertThat(model.run(inputs, RunOptions.builder().outputs("y").build())
                            .get("y"))
                    .isEqualTo(floats(-1, -2));
            assertThatThrownBy(() -> model.run(inputs)).isInstanceOf(BadRequestException.class);
        }
    }

    @Test
    void functionsTakeAttributesFromTheirCallsOrTheirDefaults() {
        FunctionProto.Builder inner = function(
                        "Inner",
                        node("LeakyRelu", "x").referring("alpha", "slope").to("y"))
                .addAttributeProto(attribute("slope", 0.5f));
        FunctionProto.Builder outer = function(
                "Outer", node("local.Inner", "x").referring("slope", "s").to("y"));
        GraphBuilder graph = graph(
                node("local.Outer", "x").with("s", 3f).to("y"),
                node("local.Outer", "x").to("z"));
        assertThat(run(withFunctions(graph.outputs("z"), List.of(inner, outer)), floats(-2, 1)))
                .containsExactly(floats(-6, 1), floats(-1, 1));
    }

    @Test
    void aFunctionHasItsOwnOpsetAndMayBeGivenFewerInputs() {
        FunctionProto.Builder old = function(
                        "Old",
                        node("Clip", "x", "low").to("a"),
                        node("Unsqueeze", "a").with("axes", new int[] {0}).to("y"))
                .addInput("low")
                .addOpsetImport(OpsetProto.newBuilder().setVersion(11));
        assertThat(run(withFunctions(graph(node("local.Old", "x").to("y")), List.of(old)), floats(-2)))
                .containsExactly(floats(-2).reshape(1, 1));
    }

    @Test
    void recursionIsRefused() {
        List<FunctionProto.Builder> pair = List.of(
                function("A", node("local.B", "x").to("y")),
                function("B", node("local.A", "x").to("y")));
        assertInvalid(withFunctions(graph(node("local.A", "x").to("y")), pair), "calls itself");
    }

    @Test
    void functionsThatDoubleAtEachLevelMeetTheNodeLimit() {
        List<FunctionProto.Builder> levels =
                new ArrayList<>(List.of(function("F0", node("Neg", "x").to("y"))));
        for (int level = 1; level <= 40; level++) {
            String below = "local.F" + (level - 1);
            levels.add(function(
                    "F" + level, node(below, "x").to("a"), node(below, "a").to("y")));
        }
        assertThatThrownBy(() -> load(withFunctions(graph(node("local.F40", "x").to("y")), levels)))
                .isInstanceOf(LimitExceededException.class)
                .hasMessageContaining("more nodes");
    }

    private static ModelProto nested(int levels) {
        GraphBuilder graph = new GraphBuilder().add(node("Not", "x").to("y")).outputs("y");
        for (int level = 0; level < levels; level++) {
            GraphBuilder other = new GraphBuilder().outputs("x");
            NodeBuilder choice = node("If", "x").with("then_branch", graph).with("else_branch", other);
            graph = new GraphBuilder().add(choice.to("y")).outputs("y");
        }
        return graph.inputs("x").model(13);
    }

    @Test
    void nestingIsLimited() {
        assertThat(run(nested(ModelLimits.NESTING), Tensor.scalar(true))).containsExactly(Tensor.scalar(false));
        for (int levels : new int[] {ModelLimits.NESTING + 1, ModelLimits.NESTING + 8, 200}) {
            assertThatThrownBy(() -> load(nested(levels)))
                    .isInstanceOf(LimitExceededException.class)
                    .hasMessageContaining("nested");
        }
    }
}
