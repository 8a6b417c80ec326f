package dev.tensite.itest.differential;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensite.LoadOptions;
import dev.tensite.Model;
import dev.tensite.TensorRuntime;
import dev.tensite.launcher.Tensite;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Holds the CPU site, behind the whole runtime, to ONNX Runtime on random small graphs. {@code
 * -Dtensite.differential.graphs=N} makes the run longer, and {@code -Dtensite.differential.seed=S} starts it elsewhere.
 */
class DifferentialTest {
    private static final int GRAPHS = Integer.getInteger("tensite.differential.graphs", 300);
    private static final long FIRST_SEED = Long.getLong("tensite.differential.seed", 0);
    private static final int REPORTED = 5;

    static final List<Consumer<RandomGraph>> RECIPES = Stream.of(
                    BasicRecipes.ALL, MovementRecipes.ALL, LayerRecipes.ALL, PatternRecipes.ALL, ControlRecipes.ALL)
            .flatMap(List::stream)
            .toList();

    @Test
    void randomGraphsGiveTheSameAnswers() {
        List<String> faults = new ArrayList<>();
        Set<String> operators = new TreeSet<>();
        try (Tensite runtime = Tensite.start()) {
            for (long seed = FIRST_SEED; seed < FIRST_SEED + GRAPHS && faults.size() < REPORTED; seed++) {
                RandomGraph graph = new RandomGraph(seed, RECIPES);
                operators.addAll(graph.operators());
                Optional<String> fault = fault(runtime, graph);
                if (fault.isPresent()) {
                    faults.add("seed " + seed + ": " + fault.get() + ", at " + graph);
                }
            }
        }
        assertThat(faults).isEmpty();
        // A recipe that ONNX Runtime always refuses would otherwise go unnoticed.
        assertThat(operators).hasSizeGreaterThanOrEqualTo(Math.min(GRAPHS / 3, 100));
    }

    static Optional<String> fault(TensorRuntime runtime, RandomGraph graph) {
        try (Model model = runtime.load(
                graph.model().toByteArray(), LoadOptions.builder().site("cpu").build())) {
            // The second call takes the cached programs and their used buffers.
            return Stream.generate(() -> model.run(graph.inputs()))
                    .limit(2)
                    .flatMap(result -> graph.outputs().stream()
                            .flatMap(output -> output.difference(result.get(output.name())).stream()))
                    .findFirst();
        } catch (RuntimeException e) {
            return Optional.of(e.toString());
        }
    }
}
