package dev.tensite.formats.onnx;

import static dev.tensite.ElementType.FLOAT32;
import static dev.tensite.ElementType.INT64;
import static dev.tensite.formats.onnx.testing.NodeBuilder.node;
import static dev.tensite.formats.onnx.testing.ReferenceRuntime.load;
import static dev.tensite.formats.onnx.testing.ReferenceRuntime.run;
import static dev.tensite.formats.onnx.testing.Tensors.counting;
import static dev.tensite.formats.onnx.testing.Tensors.floats;
import static dev.tensite.formats.onnx.testing.Tensors.longs;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.google.protobuf.ByteString;
import dev.tensite.Model;
import dev.tensite.Port;
import dev.tensite.Result;
import dev.tensite.Tensor;
import dev.tensite.UnsupportedException;
import dev.tensite.core.model.ModelSource;
import dev.tensite.core.model.ModelSummary;
import dev.tensite.formats.onnx.testing.GraphBuilder;
import dev.tensite.formats.onnx.testing.Tensors;
import dev.tensite.formats.onnx.wire.EntryProto;
import dev.tensite.formats.onnx.wire.ModelProto;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Models as exporters write them. */
class ExportedModelTest {
    @Test
    void anInitialiserListedAsAnInputIsOptional() {
        GraphBuilder graph = new GraphBuilder()
                .input("bias", FLOAT32, 2)
                .input("x", FLOAT32, 2)
                .weight("bias", floats(10, 20))
                .add(node("Add", "x", "bias").to("y"))
                .outputs("y");
        try (Model model = load(graph.model(9))) {
            assertThat(model.inputs()).map(Port::name).containsExactly("x", "bias");
            assertThat(model.inputs()).map(Port::isOptional).containsExactly(false, true);
            assertThat(model.run(floats(1, 2)).get(0)).isEqualTo(floats(11, 22));
            assertThat(model.run(floats(1, 2), floats(1, 1)).get(0)).isEqualTo(floats(2, 3));
        }
    }

    @Test
    void unknownDimensionsHaveManySpellings() {
        GraphBuilder graph =
                new GraphBuilder().input("x", FLOAT32, "batch", "", 0, -1, 3).outputs("x");
        try (Model model = load(graph.model(13))) {
            assertThat(model.inputs().getFirst().describeType()).isEqualTo("float32[batch,?,?,?,3]");
            assertThat(model.run(counting(2, 1, 4, 5, 3)).get(0)).isEqualTo(counting(2, 1, 4, 5, 3));
        }
    }

    @Test
    void optionalInputsAndOutputsMayBeOmitted() {
        GraphBuilder graph = new GraphBuilder()
                .inputs("x", "high")
                .add(
                        node("Clip", "x", "", "high").to("clipped"),
                        node("Dropout", "clipped").to("y", ""))
                .outputs("y");
        assertThat(run(graph.model(13), floats(-9, 9), Tensor.scalar(1f))).containsExactly(floats(-9, 1));
    }

    @Test
    void outputsMayBeInputsOrConstantsAndOutliveTheModel() {
        GraphBuilder graph = new GraphBuilder()
                .inputs("x")
                .weight("w", counting(40, 40))
                .add(node("Constant").with("value_ints", new int[] {1, 2}).to("c"))
                .outputs("x", "w", "c");
        assertThat(run(graph.model(13), floats(3))).containsExactly(floats(3), counting(40, 40), longs(1, 2));
    }

    @Test
    void aVectorOfOneElementPassesForAScalar() {
        GraphBuilder graph = new GraphBuilder()
                .input("rate", INT64)
                .add(node("Neg", "rate").to("y"))
                .outputs("y");
        assertThat(run(graph.model(13), longs(16_000))).containsExactly(Tensor.scalar(-16_000L));
    }

    @Test
    void metadataHoldsTheHeaderAndTheAuthorsEntries() {
        ModelProto proto = new GraphBuilder()
                .inputs("x").outputs("x").model(13).toBuilder()
                        .setProducerName("exporter")
                        .addMetadataProps(
                                EntryProto.newBuilder().setKey("labels").setValue("猫,dog"))
                        .build();
        try (Model model = load(proto)) {
            assertThat(model.metadata())
                    .containsEntry("producer_name", "exporter")
                    .containsEntry("labels", "猫,dog");
        }
    }

    @Test
    void allThatIsUnsupportedIsNamedAtOnceAndInspectionStillWorks() {
        GraphBuilder branch =
                new GraphBuilder().add(node("acme.Blur", "x").to("z")).outputs("z");
        ModelProto.Builder proto = new GraphBuilder()
                        .input("x", FLOAT32, 2)
                        .add(
                                node("RandomNormal").to("a"),
                                node("Cast", "x").with("to", 17).to("b"),
                                node("Mish", "x").to("c"))
                        .add(node("If", "x")
                                .with("then_branch", branch)
                                .with("else_branch", branch)
                                .to("y"))
                        .outputs("y")
                        .model(13)
                        .toBuilder();
        proto.getGraphBuilder()
                .addInputBuilder()
                .setName("list")
                .getTypeBuilder()
                .setSequenceType(ByteString.EMPTY);
        assertThatThrownBy(() -> load(proto.build()))
                .isInstanceOf(UnsupportedException.class)
                .hasMessageContainingAll(
                        "RandomNormal", "acme.Blur", "float8e4m3fn", "Mish at opset 13", "sequence as input \"list\"");
        ModelSummary summary =
                new OnnxFormat().inspect(ModelSource.of(proto.build().toByteArray(), Arena.ofAuto()));
        assertThat(summary.inputs()).map(Port::name).containsExactly("x", "list");
        assertThat(summary.operators()).containsEntry("acme.Blur", 2).containsEntry("If", 1);
        assertThat(summary.unsupported()).hasSize(5);
    }

    @Test
    void anOpsetFromTheFutureIsRefused() {
        GraphBuilder graph =
                new GraphBuilder().inputs("x").add(node("Relu", "x").to("y")).outputs("y");
        assertThatThrownBy(() -> load(graph.model(99)))
                .isInstanceOf(UnsupportedException.class)
                .hasMessageContaining("opset 99");
    }

    /** One attention head whose keys and values are its inputs so far, with a position taken from the cache's length. */
    private static ModelProto decoder() {
        return new GraphBuilder()
                .input("token", FLOAT32, 1, 2)
                .input("past", FLOAT32, "length", 2)
                .weight("positions", counting(64, 2))
                .weight("scale", Tensor.scalar(0.001f))
                .add(
                        node("Shape", "past").with("end", 1).to("length"),
                        node("Gather", "positions", "length").to("place"))
                .add(
                        node("Add", "token", "place").to("query"),
                        node("Concat", "past", "query").with("axis", 0).to("present"))
                .add(
                        node("Transpose", "present").to("keys"),
                        node("MatMul", "query", "keys").to("scores"))
                .add(
                        node("Mul", "scores", "scale").to("scaled"),
                        node("Softmax", "scaled").to("shares"))
                .add(node("MatMul", "shares", "present").to("y"))
                .outputs("y", "present")
                .model(17);
    }

    @Test
    void aDecoderWithAGrowingCacheIsRightAtEveryStep() {
        List<double[]> seen = new ArrayList<>();
        Tensor cache = counting(0, 2);
        try (Model model = load(decoder())) {
            for (int step = 0; step < 64; step++) {
                Tensor token = floats(Math.sin(step), Math.cos(step)).reshape(1, 2);
                seen.add(new double[] {Tensors.values(token)[0] + 2 * step, Tensors.values(token)[1] + 2 * step + 1});
                Result result = model.run(token, cache);
                cache = result.get("present");
                assertThat(cache.shape()).containsExactly(step + 1, 2);
                assertThat(Tensors.values(result.get("y")))
                        .as("step %d", step)
                        .containsExactly(attend(seen), within(1e-3));
            }
        }
    }

    private static double[] attend(List<double[]> seen) {
        double[] query = seen.getLast();
        double[] mixed = new double[2];
        double total = 0;
        for (double[] key : seen) {
            double share = Math.exp(0.001 * (query[0] * key[0] + query[1] * key[1]));
            mixed[0] += share * key[0];
            mixed[1] += share * key[1];
            total += share;
        }
        return new double[] {mixed[0] / total, mixed[1] / total};
    }
}
