package dev.tensite.formats.onnx.control;

import static dev.tensite.ElementType.FLOAT32;
import static dev.tensite.formats.onnx.testing.NodeBuilder.node;
import static dev.tensite.formats.onnx.testing.OneNode.op;
import static dev.tensite.formats.onnx.testing.ReferenceRuntime.load;
import static dev.tensite.formats.onnx.testing.ReferenceRuntime.run;
import static dev.tensite.formats.onnx.testing.Tensors.counting;
import static dev.tensite.formats.onnx.testing.Tensors.floats;
import static dev.tensite.formats.onnx.testing.Tensors.longs;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tensite.BadRequestException;
import dev.tensite.CancelledException;
import dev.tensite.Model;
import dev.tensite.RunOptions;
import dev.tensite.Tensor;
import dev.tensite.TensorType;
import dev.tensite.core.model.ModelDefinition;
import dev.tensite.core.model.ModelSource;
import dev.tensite.core.trace.Trace;
import dev.tensite.core.trace.WeightScope;
import dev.tensite.formats.onnx.OnnxFormat;
import dev.tensite.formats.onnx.testing.GraphBuilder;
import dev.tensite.formats.onnx.testing.NodeBuilder;
import dev.tensite.formats.onnx.wire.ModelProto;
import dev.tensite.program.Program;
import java.lang.foreign.Arena;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ControlFlowTest {
    private static final Tensor TRUE = Tensor.scalar(true);

    /** A body that carries "state" to "next", and may read "x" from outside. */
    private static GraphBuilder body(NodeBuilder... nodes) {
        return new GraphBuilder().inputs("i", "go", "state").add(nodes);
    }

    private static ModelProto loop(GraphBuilder body, String... outputs) {
        return new GraphBuilder()
                .inputs("trips", "condition", "x")
                .add(node("Loop", "trips", "condition", "x")
                        .with("body", body)
                        .to(outputs)
                        .named("again"))
                .outputs(outputs)
                .model(17);
    }

    private static GraphBuilder runningSum() {
        return new GraphBuilder()
                .inputs("sum", "item")
                .add(node("Add", "sum", "item").to("next"))
                .outputs("next", "next");
    }

    @Test
    void aComputedConditionChoosesTheBranchInEveryCall() {
        GraphBuilder doubled = new GraphBuilder()
                .add(node("Concat", "x", "x").with("axis", 0).to("a"))
                .outputs("a");
        GraphBuilder negated = new GraphBuilder().add(node("Neg", "x").to("b")).outputs("b");
        GraphBuilder graph = new GraphBuilder()
                .inputs("x")
                .weight("zero", floats(0))
                .add(node("Greater", "x", "zero").to("positive"))
                .add(node("If", "positive")
                        .with("then_branch", doubled)
                        .with("else_branch", negated)
                        .to("y"))
                .outputs("y");
        try (Model model = load(graph.model(13))) {
            assertThat(model.run(floats(2)).get(0)).isEqualTo(floats(2, 2));
            assertThat(model.run(floats(-3)).get(0)).isEqualTo(floats(3));
            assertThat(model.run(floats(5)).get(0)).isEqualTo(floats(5, 5));
        }
    }

    @Test
    void aCountedLoopCarriesAndStacks() {
        ModelProto model =
                loop(body(node("Add", "state", "x").to("next")).outputs("go", "next", "i", "state"), "y", "n", "s");
        assertThat(run(model, Tensor.scalar(3L), TRUE, floats(1, 2)))
                .containsExactly(
                        floats(4, 8), longs(0, 1, 2), floats(1, 2, 2, 4, 3, 6).reshape(3, 2));
        for (Tensor[] never : new Tensor[][] {{Tensor.scalar(0L), TRUE}, {Tensor.scalar(3L), Tensor.scalar(false)}}) {
            assertThat(run(model, never[0], never[1], floats(1, 2)))
                    .containsExactly(floats(1, 2), longs(), counting(0, 2));
        }
    }

    @Test
    void aCountedLoopIsOneNodeHoweverLong() {
        byte[] bytes = new GraphBuilder()
                .inputs("x")
                .weight("trips", Tensor.scalar(10_000L))
                .add(node("Loop", "trips", "", "x")
                        .with("body", body(node("Neg", "state").to("next")).outputs("go", "next"))
                        .to("y"))
                .outputs("y")
                .model(17)
                .toByteArray();
        WeightScope scope = new WeightScope("loop");
        ModelDefinition model = new OnnxFormat().read(ModelSource.of(bytes, Arena.ofAuto()), scope);
        Program program = Trace.program(
                scope,
                List.of(TensorType.of(FLOAT32, 2)),
                (trace, inputs) -> model.trace(trace, Map.of("x", inputs.getFirst()), List.of("y")));
        assertThat(program.nodes())
                .map(node -> node.operation().id())
                .containsOnlyOnce("loop")
                .doesNotContain("neg");
    }

    @Test
    void aConditionEndsTheLoopAtAnotherTripInEachCall() {
        GraphBuilder body = body(
                        node("Add", "state", "x").to("next"),
                        node("Less", "next", "ten").to("more"))
                .weight("ten", floats(10))
                .outputs("more", "next", "next");
        try (Model model = load(loop(body, "y", "all"))) {
            assertThat(model.run(Tensor.scalar(Long.MAX_VALUE), TRUE, floats(3)).get("all"))
                    .isEqualTo(floats(6, 9, 12).reshape(3, 1));
            assertThat(model.run(Tensor.scalar(Long.MAX_VALUE), TRUE, floats(5)).get("all"))
                    .isEqualTo(floats(10).reshape(1, 1));
            assertThat(model.run(Tensor.scalar(2L), TRUE, floats(1)).get("y")).isEqualTo(floats(3));
        }
    }

    @Test
    void aConditionThatIsAlwaysFalseLeavesOneTrip() {
        GraphBuilder body = body(
                        node("Add", "state", "x").to("next"), node("Not", "go").to("stop"))
                .outputs("stop", "next");
        assertThat(run(loop(body, "y"), Tensor.scalar(5L), TRUE, floats(1))).containsExactly(floats(2));
    }

    @Test
    void theStateMayGrow() {
        GraphBuilder body =
                body(node("Concat", "state", "x").with("axis", 0).to("next")).outputs("go", "next");
        assertThat(run(loop(body, "y"), Tensor.scalar(2L), TRUE, floats(1, 2)))
                .containsExactly(floats(1, 2, 1, 2, 1, 2));
        assertThatThrownBy(() -> run(loop(body.outputs("next"), "y", "all"), Tensor.scalar(2L), TRUE, floats(1)))
                .isInstanceOf(BadRequestException.class)
                .hasMessageContainingAll("\"again\"", "to stack");
    }

    @Test
    void anInnerLoopMayTakeItsCountFromTheOuterTrip() {
        GraphBuilder inner = new GraphBuilder()
                .inputs("j", "on", "total")
                .add(node("Add", "total", "x").to("raised"))
                .outputs("on", "raised");
        GraphBuilder outer = body(node("Loop", "i", "", "state")
                        .with("body", inner)
                        .to("next"))
                .outputs("go", "next");
        assertThat(run(loop(outer, "y"), Tensor.scalar(4L), TRUE, floats(1))).containsExactly(floats(7));
    }

    @Test
    void anEndlessLoopStopsAtTheDeadline() {
        try (Model model = load(loop(body(node("Neg", "state").to("next")).outputs("go", "next"), "y"))) {
            Map<String, Tensor> inputs =
                    Map.of("trips", Tensor.scalar(Long.MAX_VALUE), "condition", TRUE, "x", floats(1));
            assertThatThrownBy(() -> model.run(
                            inputs,
                            RunOptions.builder()
                                    .deadline(Duration.ofMillis(100))
                                    .build()))
                    .isInstanceOf(CancelledException.class);
        }
    }

    @Test
    void scanFollowsItsAxesAndDirections() {
        List<Tensor> results = op("Scan", 16)
                .with("body", runningSum())
                .with("num_scan_inputs", 1)
                .with("scan_input_axes", new int[] {-1})
                .with("scan_input_directions", new int[] {1})
                .with("scan_output_axes", new int[] {1})
                .with("scan_output_directions", new int[] {1})
                .outputs(2, floats(0, 0), counting(2, 3));
        assertThat(results)
                .containsExactly(floats(3, 12), floats(3, 3, 2, 12, 9, 5).reshape(2, 3));
    }

    @Test
    void scanAtOpsetEightHasBatchesOfTheirOwnLengths() {
        List<Tensor> results = op("Scan", 8)
                .with("body", runningSum())
                .with("num_scan_inputs", 1)
                .outputs(2, longs(3, 2), floats(0, 10), counting(2, 3));
        assertThat(results)
                .containsExactly(floats(3, 17), floats(0, 1, 3, 13, 17, 0).reshape(2, 3));
    }

    @Test
    void aLoopMayAppendToASequence() {
        GraphBuilder body = body(
                        node("SequenceAt", "rows", "i").to("row"),
                        node("Neg", "row").to("item"))
                .add(node("SequenceInsert", "state", "item").to("next"))
                .outputs("go", "next");
        GraphBuilder graph = new GraphBuilder()
                .inputs("x")
                .add(
                        node("SplitToSequence", "x").with("keepdims", 0).to("rows"),
                        node("SequenceLength", "rows").to("count"))
                .add(
                        node("SequenceEmpty").to("none"),
                        node("Loop", "count", "", "none").with("body", body).to("list"))
                .add(node("SequenceErase", "list").to("rest"))
                .add(node("ConcatFromSequence", "rest")
                        .with("axis", -1)
                        .with("new_axis", 1)
                        .to("y"))
                .outputs("y");
        assertThat(run(graph.model(17), floats(1, 2, 3, 4, 5, 6).reshape(3, 2)))
                .containsExactly(floats(-1, -3, -2, -4).reshape(2, 2));
    }

    @Test
    void sequencesAreMappedAndOptionalsOpened() {
        GraphBuilder add = new GraphBuilder()
                .inputs("a", "b")
                .add(node("Add", "a", "b").to("c"))
                .outputs("c");
        GraphBuilder graph = new GraphBuilder()
                .inputs("x", "z")
                .add(
                        node("SequenceConstruct", "x", "z").to("pair"),
                        node("Optional", "pair").to("maybe"))
                .add(
                        node("OptionalHasElement", "maybe").to("has"),
                        node("OptionalGetElement", "maybe").to("list"))
                .add(node("SequenceMap", "list", "z").with("body", add).to("sums"))
                .add(node("ConcatFromSequence", "sums").with("axis", 0).to("y"))
                .outputs("has", "y");
        assertThat(run(graph.model(18), floats(1, 2), floats(10))).containsExactly(TRUE, floats(11, 12, 20));
    }
}
