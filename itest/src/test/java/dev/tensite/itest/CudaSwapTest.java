package dev.tensite.itest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tensite.Model;
import dev.tensite.admin.Installer;
import dev.tensite.admin.Reuse;
import dev.tensite.bench.swap.Footprint;
import dev.tensite.emulator.Resources;
import dev.tensite.launcher.Tensite;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CudaSwapTest extends OnEmulatedGpu {
    private static final int SWAPS = 20;

    /** The whole table takes the emulator a minute. */
    private static Tensite startWithFewChecks() {
        return runtime()
                .set("install_cases_percent", "1")
                .set("install_timeout_s", "300")
                .start();
    }

    @Test
    void recompilingCompilesAgainAndLiftsTheSeal() {
        try (Tensite runtime = startWithFewChecks()) {
            runtime.configure(Map.of("cuda_graphs", "prepare"));
            Model model = runtime.load(Models.product(4), ON_CUDA);
            long before = answer(model, 1).generation();
            Reuse reuse = runtime.service(Reuse.class);
            reuse.seal("cuda");
            gpu.faults().fail("cuModuleLoadDataEx", 218, 1);
            Installer installer = runtime.service(Installer.class);

            assertThatThrownBy(() -> installer.recompile("cuda")).hasMessageContainingAll("in use", "INVALID_PTX");
            assertThat(answer(model, 2).generation()).isEqualTo(before);
            installer.recompile("cuda");

            assertThat(answer(model, 3).generation()).isGreaterThan(before);
            assertThat(reuse.reports().getFirst().state()).isEqualTo("preparing");
            assertThat(reuse.reports().getFirst().resident()).isOne();
        }
    }

    @Test
    void twentySwapsUnderTrafficLoseNoCallAndLeaveNothingBehind() throws Exception {
        try (Tensite keeper = runtime().start();
                Tensite runtime = startWithFewChecks();
                Model model = runtime.load(Models.product(4), ON_CUDA)) {
            // The last release of a context frees all that is in it, which would hide a leak.
            answer(keeper.load(Models.product(4), ON_CUDA), 1);
            Resources kept = gpu.resources();
            Installer installer = runtime.service(Installer.class);
            AtomicBoolean swapping = new AtomicBoolean(true);
            Set<Long> generations = ConcurrentHashMap.newKeySet();
            CompletableFuture<Void> traffic = CompletableFuture.runAsync(() -> {
                for (int call = 0; swapping.get(); call++) {
                    generations.add(answer(model, call % 100).generation());
                    LockSupport.parkNanos(Duration.ofMillis(5).toNanos());
                }
            });
            try {
                for (int swap = 0; swap < SWAPS; swap++) {
                    installer.install(siteJar());
                    IntStream.range(0, 3)
                            .forEach(call -> generations.add(answer(model, call).generation()));
                    assertThat(gpu.resources().contexts()).isEqualTo(2);
                }
            } finally {
                swapping.set(false);
            }
            traffic.get();

            assertThat(generations).hasSizeGreaterThanOrEqualTo(SWAPS);
            assertThat(gpu.resources().graphs()).isPositive();
            assertThat(Footprint.loadersOf("dev.tensite.cuda.CudaSite")).isLessThanOrEqualTo(4);

            // With the last generation gone, whatever is still there was left by a swap.
            installer.remove("cuda");
            assertThat(gpu.resources()).isEqualTo(kept);
        }
    }

    @Test
    void twoRuntimesShareTheDriverAndAThirdFollowsThem() {
        try (Tensite first = runtime().start();
                Model one = first.load(Models.product(4), ON_CUDA)) {
            assertThat(answer(one, 1).site()).isEqualTo("cuda");
            callInANewRuntime();
            assertThat(answer(one, 2).site()).isEqualTo("cuda");
        }
        callInANewRuntime();

        assertThat(gpu.resources()).isEqualTo(Resources.NONE);
    }

    private static void callInANewRuntime() {
        try (Tensite runtime = runtime().start();
                Model model = runtime.load(Models.product(4), ON_CUDA)) {
            assertThat(answer(model, 3).site()).isEqualTo("cuda");
        }
    }

    @Test
    void closingAModelFreesItsWeightsAndGraphs() {
        try (Tensite runtime = runtime().start()) {
            List<Resources> after = new ArrayList<>();
            for (int load = 0; load < 3; load++) {
                try (Model model = runtime.load(Models.product(4), ON_CUDA)) {
                    IntStream.range(0, 3).forEach(call -> answer(model, call));
                }
                after.add(gpu.resources());
            }

            assertThat(after).containsOnly(after.getFirst());
            assertThat(after.getFirst().graphs()).isZero();
        }
    }
}
