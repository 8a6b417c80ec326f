package dev.tensite.cuda;

import static dev.tensite.ElementType.FLOAT32;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tensite.ElementType;
import dev.tensite.TensorType;
import dev.tensite.UnsupportedException;
import dev.tensite.core.rewrite.Lowering;
import dev.tensite.core.trace.Term;
import dev.tensite.core.trace.Trace;
import dev.tensite.core.trace.WeightScope;
import dev.tensite.cuda.Network.Example;
import dev.tensite.cuda.lowering.Planner;
import dev.tensite.cuda.plan.Argument;
import dev.tensite.cuda.plan.Grid;
import dev.tensite.cuda.plan.Kernel;
import dev.tensite.cuda.plan.Launch;
import dev.tensite.cuda.plan.Plan;
import dev.tensite.program.Fold;
import dev.tensite.program.Program;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** What plans look like, at sizes that no emulator could run. */
class PlannerTest {
    private static final int H100 = KernelTestBase.H100;

    private static Program program(Function<List<Term>, Term> output, TensorType... inputs) {
        Program traced = Trace.program(new WeightScope("test"), List.of(inputs), (trace, terms) -> {
            trace.label("the node");
            return List.of(output.apply(terms));
        });
        return Lowering.lower(traced, Planner.OPERATIONS);
    }

    private static Plan plan(Function<List<Term>, Term> output, TensorType... inputs) {
        return new Planner(H100).plan(program(output, inputs));
    }

    private static Launch product(int rows, int depth, int columns) {
        return plan(
                        in -> in.get(0).matmul(in.get(1)),
                        TensorType.of(FLOAT32, rows, depth),
                        TensorType.of(FLOAT32, depth, columns))
                .launches()
                .getFirst();
    }

    @Test
    void anEncoderLayerIsSevenLaunchesAndMovesNothing() {
        List<String> kernels = KernelTestBase.kernelsOf(
                new Network().encoder(6, 2, 64, false, 3, 37).plan(H100));
        String product = "matmul_32x32";
        assertThat(kernels)
                .hasSize(5 + 6 * 7)
                .doesNotContain("copy")
                .endsWith(product, "attention", product, "layer_norm", product, product, "layer_norm");
    }

    @Test
    void allShapesOfAModelShareTheirKernelsAndWeights() {
        Network network = new Network();
        Plan first = network.encoder(1, 3, 192, false, 1, 16).plan(H100);
        Set<Kernel> loaded = new HashSet<>(first.spares());
        first.launches().forEach(launch -> loaded.add(launch.kernel()));
        Set<String> names = new HashSet<>();
        for (int batch : new int[] {1, 2, 64}) {
            for (int length : new int[] {1, 2, 3, 31, 64, 129, 512}) {
                Plan plan = network.encoder(1, 3, 192, false, batch, length).plan(H100);
                assertThat(plan.launches()).allMatch(launch -> loaded.contains(launch.kernel()));
                assertThat(plan.weights()).isEqualTo(first.weights());
                names.addAll(KernelTestBase.kernelsOf(plan));
            }
        }
        assertThat(names).contains("matmul_parts", "matmul_32x32", "matmul_64x64", "matmul_128x128");
    }

    @Test
    void aModelThatStartsLargeHasTheKernelsForSmallInputs() {
        Network network = new Network();
        Plan large = network.encoder(1, 3, 192, false, 64, 512).plan(H100);
        Set<Kernel> loaded = new HashSet<>(large.spares());
        large.launches().forEach(launch -> loaded.add(launch.kernel()));
        Plan small = network.encoder(1, 3, 192, false, 1, 16).plan(H100);
        assertThat(KernelTestBase.kernelsOf(large)).doesNotContain("matmul_parts");
        assertThat(KernelTestBase.kernelsOf(small)).containsSequence("matmul_parts", "add_parts");
        assertThat(small.launches()).allMatch(launch -> loaded.contains(launch.kernel()));
    }

    @Test
    void onlyADeepProductWithASmallResultIsCutIntoParts() {
        assertThat(product(128, 1536, 384).grid()).isEqualTo(new Grid(48, 2, 1));
        assertThat(product(16, 1536, 384).grid()).isEqualTo(new Grid(12, 8, 1));
        assertThat(product(16, 384, 384).grid()).isEqualTo(Grid.of(12));
        assertThat(product(352, 1536, 384).grid()).isEqualTo(Grid.of(H100));
    }

    @Test
    void scratchMemoryDoesNotGrowWithTheLayers() {
        Example shallow = new Network().encoder(2, 2, 64, false, 2, 40);
        Example deep = new Network().encoder(12, 2, 64, false, 2, 40);
        assertThat(deep.plan(H100).arenaBytes()).isLessThan(shallow.plan(H100).arenaBytes() * 5 / 4);
    }

    @Test
    void tilesFollowTheSizeOfAProduct() {
        assertThat(product(4096, 4096, 4096).kernel().name()).isEqualTo("matmul_128x128");
        assertThat(product(4096, 4096, 4096).kernel().ptx())
                .contains("ld.global.nc.v4.f32")
                .doesNotContain("approx");
        assertThat(product(128, 384, 384).grid()).isEqualTo(Grid.of(48));
    }

    @Test
    void theLargestTensorsFitGridsAndAddresses() {
        int most = Integer.MAX_VALUE - 16;
        Plan tail = plan(in -> in.getFirst().slice(0, most - 5, most).neg(), TensorType.of(ElementType.FLOAT64, most));
        assertThat(tail.launches().getFirst().arguments()).contains(new Argument.InArena(8L * (most - 5)));
        Plan whole = plan(in -> in.getFirst().neg(), TensorType.of(FLOAT32, most));
        assertThat(whole.launches().getFirst().grid()).isEqualTo(Grid.of(1 << 21));
        assertThat(whole.downloadEnd()).isEqualTo(8L * most + Plan.STATUS_BYTES + 4);
        Plan batched = plan(in -> in.getFirst().matmul(in.getFirst()), TensorType.of(FLOAT32, 300, 1000, 32, 32));
        assertThat(batched.launches().getFirst().grid()).isEqualTo(Grid.of(300_000));
    }

    @Test
    void declinesWhatWouldRunTooLongAndSaysWhy() {
        TensorType line = TensorType.of(FLOAT32, 3_000_000);
        Map<String, Function<List<Term>, Term>> programs = Map.of(
                "comparisons in a sort", in -> in.getFirst().argSort(0, false, 2),
                "elements along a scan", in -> in.getFirst().scan(Fold.SUM, 0),
                "operations in all trips of a loop",
                        in -> in.getFirst()
                                .trace()
                                .loop(
                                        3_000_000,
                                        List.of(),
                                        in,
                                        false,
                                        (_, slices) -> List.of(slices.getFirst().neg()))
                                .orElseThrow()
                                .getFirst());
        programs.forEach((reason, output) -> {
            assertThat(new Planner(H100).supports(program(output, line)).toString())
                    .contains("the node", reason);
            assertThatThrownBy(() -> plan(output, line)).isInstanceOf(UnsupportedException.class);
        });
    }
}
