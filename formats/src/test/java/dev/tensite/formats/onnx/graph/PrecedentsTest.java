package dev.tensite.formats.onnx.graph;

import static dev.tensite.formats.onnx.testing.NodeBuilder.node;
import static dev.tensite.formats.onnx.testing.ReferenceRuntime.run;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tensite.ElementType;
import dev.tensite.Tensor;
import dev.tensite.TensorType;
import dev.tensite.core.model.ModelDefinition;
import dev.tensite.core.model.ModelSource;
import dev.tensite.core.trace.Breaks;
import dev.tensite.core.trace.Term;
import dev.tensite.core.trace.Trace;
import dev.tensite.core.trace.WeightScope;
import dev.tensite.formats.onnx.OnnxFormat;
import dev.tensite.formats.onnx.testing.GraphBuilder;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PrecedentsTest {
    @Test
    void nodesThatDifferInAnyWayKeepTheirOwnResults() {
        GraphBuilder graph = new GraphBuilder()
                .inputs("x", "z")
                .weight("zero", Tensor.scalar(0L))
                .weight("one", Tensor.scalar(1L))
                .weight("positive", Tensor.scalar(0f))
                .weight("negative", Tensor.scalar(-0f))
                .add(
                        node("Shape", "x").to("whole"),
                        node("Shape", "x").with("start", 1).to("tail"),
                        node("Shape", "z").to("other"),
                        node("Gather", "whole", "zero").to("rows"),
                        node("Gather", "whole", "one").to("columns"),
                        node("Sub", "rows", "columns").to("less"),
                        node("Sub", "columns", "rows").to("more"),
                        node("Add", "columns", "rows").to("sum"),
                        node("Reciprocal", "positive").to("above"),
                        node("Reciprocal", "negative").to("below"))
                .outputs("tail", "other", "less", "more", "sum", "above", "below");

        assertThat(run(graph.model(18), Tensor.of(new float[2][5]), Tensor.of(new float[5][2])))
                .containsExactly(
                        Tensor.of(new long[] {5}),
                        Tensor.of(new long[] {5, 2}),
                        Tensor.scalar(-3L),
                        Tensor.scalar(3L),
                        Tensor.scalar(7L),
                        Tensor.scalar(Float.POSITIVE_INFINITY),
                        Tensor.scalar(Float.NEGATIVE_INFINITY));
    }

    @Test
    void aFurtherLayerRepeatsNoShapeArithmetic() {
        // Its negation, and the index, which is a weight.
        assertThat(symbolsOf(12) - symbolsOf(2)).isEqualTo(10 * 2);
    }

    private static int symbolsOf(int layers) {
        GraphBuilder graph = new GraphBuilder().inputs("x0").outputs("x" + layers);
        for (int i = 0; i < layers; i++) {
            graph.weight("order" + i, Tensor.of(new long[] {0, 1}))
                    .add(
                            node("Shape", "x" + i).to("shape" + i),
                            node("Gather", "shape" + i, "order" + i).to("same" + i),
                            node("Reshape", "x" + i, "same" + i).to("kept" + i),
                            node("Neg", "kept" + i).to("x" + (i + 1)));
        }
        WeightScope scope = new WeightScope("layers");
        ModelDefinition model =
                new OnnxFormat().read(ModelSource.of(graph.model(18).toByteArray(), Arena.ofAuto()), scope);
        Trace trace = new Trace(scope, Breaks.NONE);
        Term input = trace.input(TensorType.of(ElementType.FLOAT32, 2, 5));
        model.trace(trace, Map.of("x0", input), List.of("x" + layers));
        return trace.position();
    }
}
