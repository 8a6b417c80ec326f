package dev.tensite.itest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.tensite.BadRequestException;
import dev.tensite.Deopt;
import dev.tensite.ElementType;
import dev.tensite.Model;
import dev.tensite.Result;
import dev.tensite.Route;
import dev.tensite.Tensor;
import dev.tensite.TensorType;
import dev.tensite.UnsupportedException;
import dev.tensite.admin.Reuse;
import dev.tensite.admin.Routing;
import dev.tensite.emulator.Faults;
import dev.tensite.launcher.Tensite;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The auto site over the real CUDA site. */
class CudaRoutingTest extends OnEmulatedGpu {
    private static Tensite startEagerToOffload() {
        return runtime()
                .set("accept_non_physical", "on")
                .set("trial_budget_percent", "100")
                .start();
    }

    /** Calls, with the trials that follow, until an answer has some property. */
    private static Route.Leg callUntil(Tensite runtime, Model model, Predicate<Route.Leg> wanted)
            throws InterruptedException {
        while (true) {
            Route.Leg leg = answer(model, 2);
            if (wanted.test(leg)) {
                return leg;
            }
            runtime.service(Routing.class).awaitTrials(Duration.ofSeconds(10));
            Thread.sleep(5);
        }
    }

    @Test
    void anEmulatedDeviceGetsNoWorkUnlessThatIsAllowed() {
        try (Tensite runtime = runtime().start();
                Model model = runtime.load(Models.product(4))) {
            for (int call = 0; call < 10; call++) {
                assertThat(answer(model, call).decision()).isEqualTo("NON_PHYSICAL");
            }
            assertThat(gpu.resources().contexts()).isZero();
        }
    }

    @Test
    void aSmallModelIsMeasuredOnTheDeviceAndStaysOnTheCpu() throws InterruptedException {
        try (Tensite runtime = startEagerToOffload();
                Model model = runtime.load(Models.product(4))) {
            Route.Leg leg =
                    callUntil(runtime, model, answer -> answer.decision().equals("CPU_FASTER"));

            assertThat(leg.site()).isEqualTo("cpu");
            assertThat(leg.reason()).contains("cuda takes");
            assertThat(gpu.counters().kernels()).isPositive();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"assembly_failed", "numerical_divergence", "cuda_error"})
    void aFaultDeoptsTheProgramUntilItIsCleared(String reason) throws InterruptedException {
        try (Tensite runtime = startEagerToOffload();
                Model model = runtime.load(Models.product(4))) {
            Faults faults = gpu.faults();
            switch (reason) {
                case "assembly_failed" -> faults.fail("cuModuleLoadDataEx", 218, 1);
                case "numerical_divergence" -> faults.corruptResults(true);
                default -> faults.fail("cuLaunchKernel", 701, 1);
            }

            Route.Leg leg =
                    callUntil(runtime, model, answer -> answer.decision().equals("DEOPTED"));

            assertThat(leg.site()).isEqualTo("cpu");
            assertThat(runtime.deopts()).extracting(Deopt::site, Deopt::reason).containsExactly(tuple("cuda", reason));
            assertThat(runtime.health().isReady()).isTrue();

            faults.clear();
            runtime.service(Routing.class).clearDeopts("cuda");
            long kernels = gpu.counters().kernels();
            callUntil(runtime, model, _ -> gpu.counters().kernels() > kernels);
            assertThat(runtime.deopts()).isEmpty();
        }
    }

    @Test
    void afterAStickyErrorTheCpuAnswersAndHealthIsDegraded() throws InterruptedException {
        try (Tensite runtime = startEagerToOffload();
                Model routed = runtime.load(Models.product(4));
                Model pinned = runtime.load(Models.product(4), ON_CUDA)) {
            assertThat(answer(pinned, 1).site()).isEqualTo("cuda");
            gpu.faults().failKernel(700);

            callUntil(runtime, routed, _ -> !runtime.health().isReady());

            assertThat(runtime.health().state()).isEqualTo("degraded");
            assertThat(runtime.health().restartNeeded()).isTrue();
            assertThat(runtime.health().detail()).contains("CUDA_ERROR_ILLEGAL_ADDRESS");
            assertThat(answer(routed, 3).site()).isEqualTo("cpu");
            assertThatThrownBy(() -> answer(pinned, 1)).hasMessageContaining("CUDA_ERROR_ILLEGAL_ADDRESS");

            // No operator can talk the site into being ready again.
            runtime.service(Routing.class).restore("cuda");
            assertThat(runtime.health().restartNeeded()).isTrue();
            assertThat(answer(routed, 4).site()).isEqualTo("cpu");
        }
    }

    @Test
    void aHungDeviceIsTakenOutAndServesAgainOnceRestored() {
        try (Tensite runtime = runtime().start();
                Model model = runtime.load(Models.product(4), ON_CUDA)) {
            answer(model, 1);
            runtime.configure(Map.of("device_deadline_ms", "100"));
            gpu.faults().hang();

            assertThatThrownBy(() -> answer(model, 2)).hasMessageContaining("is hung");
            assertThat(runtime.health().state()).isEqualTo("degraded");

            gpu.faults().clear();
            runtime.configure(Map.of("device_deadline_ms", "60000"));
            runtime.service(Routing.class).restore("cuda");
            assertThat(answer(model, 3).site()).isEqualTo("cuda");
        }
    }

    @Test
    void aRoutedModelsShapesCanBePreparedAndSealed() {
        try (Tensite runtime = runtime().set("cuda_graphs", "prepare").start();
                Model model = runtime.load(Models.product(4))) {
            Reuse reuse = runtime.service(Reuse.class);
            List<Map<String, TensorType>> shapes = Stream.of(1, 2, 8)
                    .map(rows -> Map.of("a", TensorType.of(ElementType.FLOAT32, rows, 4)))
                    .toList();

            assertThat(reuse.prepare("cuda", model, shapes).state()).isEqualTo("preparing");
            Reuse.Report sealed = reuse.seal("cuda");

            assertThat(sealed.state()).isEqualTo("sealed");
            assertThat(sealed.resident()).isEqualTo(3);
            assertThat(reuse.reports()).containsExactly(sealed);
            assertThatThrownBy(() -> reuse.prepare("cuda", model, shapes))
                    .isInstanceOf(BadRequestException.class)
                    .hasMessageContaining("is sealed");
            assertThatThrownBy(() -> reuse.seal("cpu")).isInstanceOf(UnsupportedException.class);
        }
    }

    /** TF32 keeps 10 bits of each factor, and would lose this one's last. */
    @Test
    void productsKeepEveryBitOfAFloat() {
        int size = 64;
        float fine = Math.nextUp(1f);
        float[] diagonal = new float[size * size];
        IntStream.range(0, size).forEach(i -> diagonal[i * size + i] = fine);
        try (Tensite runtime = runtime().start();
                Model model = runtime.load(Models.product(size), ON_CUDA)) {
            Result result = model.run(Tensor.of(diagonal, size, size));

            assertThat(result.route().site()).isEqualTo("cuda");
            assertThat(result.get(0).toFloatArray()).containsOnly(fine);
        }
    }
}
