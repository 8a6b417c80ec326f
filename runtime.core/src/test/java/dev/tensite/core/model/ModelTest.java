package dev.tensite.core.model;

import static dev.tensite.core.testing.Fixtures.floats;
import static dev.tensite.core.testing.Fixtures.vector;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tensite.BadRequestException;
import dev.tensite.CancelledException;
import dev.tensite.Dimension;
import dev.tensite.ElementType;
import dev.tensite.Expr;
import dev.tensite.Formula;
import dev.tensite.InvalidModelException;
import dev.tensite.LoadOptions;
import dev.tensite.Model;
import dev.tensite.Port;
import dev.tensite.Result;
import dev.tensite.RunOptions;
import dev.tensite.Tensor;
import dev.tensite.core.sites.SiteRegistry;
import dev.tensite.core.testing.CountingSite;
import dev.tensite.core.testing.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class ModelTest {
    private static final Formula TYPED = Formula.of(
            List.of(
                    Port.named("ids")
                            .withElementType(ElementType.INT64)
                            .withDimensions(List.of(Dimension.named("batch"), Dimension.of(2))),
                    Port.named("step").withDimensions(List.of()).asOptional()),
            List.of(Port.named("next"), Port.named("total")),
            in -> Map.of(
                    "next", in.get("ids").add(in.containsKey("step") ? in.get("step") : Tensor.scalar(1L)),
                    "total", in.get("ids").sum()));
    private static final Tensor IDS = Tensor.of(new long[][] {{1, 2}});

    private final CountingSite site = new CountingSite("cpu", "1");
    private final SiteRegistry registry = new SiteRegistry();
    private final LocalRuntime runtime = Fixtures.runtime(registry);

    ModelTest() {
        registry.add(site);
    }

    @Test
    void badInputsNameTheCause() {
        Model model = runtime.define(TYPED);

        assertThatThrownBy(() -> model.run(Map.of("idz", IDS)))
                .isInstanceOf(BadRequestException.class)
                .hasMessage("the model has no input \"idz\"; input \"ids\" (int64[batch,2]) is missing");
        assertThatThrownBy(() -> model.run(Map.of("ids", IDS, "extra", IDS)))
                .hasMessage("the model has no input \"extra\"; its inputs are \"ids\", \"step\"");
        assertThatThrownBy(() -> model.run(IDS.cast(ElementType.FLOAT32)))
                .hasMessage("input \"ids\" is float32[1,2] but the model wants int64[batch,2]");
        assertThatThrownBy(() -> model.run(IDS.reshape(2))).hasMessageContaining("is int64[2] but");
        assertThatThrownBy(() -> model.run(IDS.reshape(2, 1))).hasMessageContaining("is int64[2,1] but");
        assertThat(site.prepared).isEmpty();
    }

    @Test
    void optionalInputsAndVectorsForScalars() {
        Model model = runtime.define(TYPED);

        assertThat(model.run(IDS).get("next").toLongArray()).containsExactly(2, 3);
        assertThat(model.run(IDS, Tensor.of(new long[] {5})).get("next").toLongArray())
                .containsExactly(6, 7);
    }

    @Test
    void computesOnlyWantedOutputs() {
        Result result = runtime.define(TYPED)
                .run(Map.of("ids", IDS), RunOptions.builder().outputs("total").build());

        assertThat(result.asMap()).containsOnlyKeys("total").containsValue(Tensor.scalar(3L));
        assertThat(site.runsOf("add")).isZero();
        assertThatThrownBy(() -> result.get("next")).hasMessageContaining("the outputs are \"total\"");
    }

    @Test
    void preparesOncePerShapeAndWarmsAtLoad() {
        LoadOptions options = LoadOptions.builder().warm(Map.of("a", floats(2))).build();
        Model model = runtime.define(Formula.of(Expr::neg), options);
        assertThat(site.prepared).hasSize(1);

        model.run(vector(1, 2));
        model.run(vector(1, 2, 3));
        model.run(vector(4, 5, 6));

        assertThat(site.prepared).hasSize(2);
    }

    @Test
    void resultsOutliveTheWeightsThatTheyShow(@TempDir Path folder) throws IOException {
        Path file = Files.write(folder.resolve("tiny.bin"), new byte[8]);
        Model model = runtime.load(file);
        Result result = model.run(vector(1, 2));

        model.close();

        assertThat(model.name()).isEqualTo("tiny");
        assertThat(result.get("w")).isEqualTo(vector(0, 0));
        assertThatThrownBy(() -> model.run(vector(1, 2))).hasMessage("model \"tiny\" is closed");
    }

    @Test
    void closingWaitsForRunningCalls() {
        Model model = runtime.load(new byte[4]);
        site.beforeRun = () -> {
            runtime.close();
            assertThat(site.released).isEmpty();
        };

        assertThat(model.run(vector(3)).get("y")).isEqualTo(vector(3));
        assertThat(site.released).hasSize(1);
        assertThat(site.open).hasValue(0);
        assertThatThrownBy(() -> runtime.load(new byte[4])).hasMessage("the runtime is closed");
    }

    @Test
    void deadlinesAndInterruptsCancel() {
        Model model = runtime.define(Formula.of(Expr::neg));
        Map<String, Tensor> inputs = Map.of("a", vector(1));

        assertThatThrownBy(() -> model.run(
                        inputs, RunOptions.builder().deadline(Duration.ZERO).build()))
                .isInstanceOf(CancelledException.class)
                .hasMessageContaining("deadline");
        RunOptions forever = RunOptions.builder()
                .deadline(Duration.ofSeconds(Long.MAX_VALUE))
                .build();
        assertThat(model.run(inputs, forever).get(0)).isEqualTo(vector(-1));

        Thread.currentThread().interrupt();
        assertThatThrownBy(() -> model.run(inputs)).isInstanceOf(CancelledException.class);
        assertThat(Thread.interrupted()).isTrue();
    }

    @Test
    void aMissingFileIsNamed(@TempDir Path folder) {
        assertThatThrownBy(() -> runtime.load(folder.resolve("gone.onnx")))
                .isInstanceOf(InvalidModelException.class)
                .hasMessageEndingWith("gone.onnx does not exist");
        assertThatThrownBy(() -> runtime.load(folder)).hasMessageContaining("is a folder");
    }

    @Test
    void settingsChangeAllOrNothing() {
        runtime.configure(Map.of("call_memory_mb", "64"));

        assertThatThrownBy(() -> runtime.configure(Map.of("call_memory_mb", "32", "thread", "2")))
                .hasMessageStartingWith("there is no setting \"thread\"; the settings are call_memory_mb");
        assertThatThrownBy(() -> runtime.configure(Map.of("call_memory_mb", "lots")))
                .hasMessageContaining("must be a whole number");
        assertThat(runtime.settings()).containsEntry("call_memory_mb", "64");
    }
}
