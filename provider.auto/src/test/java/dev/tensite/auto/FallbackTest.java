package dev.tensite.auto;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.tensite.BadRequestException;
import dev.tensite.CancelledException;
import dev.tensite.Deopt;
import dev.tensite.ElementType;
import dev.tensite.Formula;
import dev.tensite.LoadOptions;
import dev.tensite.Model;
import dev.tensite.Result;
import dev.tensite.RunOptions;
import dev.tensite.Tensor;
import dev.tensite.admin.OffloadTotals;
import dev.tensite.core.sites.Generation;
import dev.tensite.core.sites.Lanes;
import dev.tensite.site.AssemblyFailedException;
import dev.tensite.site.DeviceLostException;
import dev.tensite.site.SiteException;
import dev.tensite.site.SiteOutOfMemoryException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FallbackTest extends Rig {
    private Generation device;

    @BeforeEach
    void offload() {
        device = offloading();
    }

    @ParameterizedTest
    @CsvSource({"assembly,assembly_failed", "site,cuda_error", "untyped,cuda_error", "cancel,cuda_error"})
    void aFailureDeoptsUntilItIsCleared(String kind, String reason) {
        gpu.failWith(() -> switch (kind) {
            case "assembly" -> new AssemblyFailedException("line 7");
            case "site" -> new SiteException("line 7");
            case "cancel" -> new CancelledException("line 7");
            default -> new IllegalStateException("line 7");
        });
        assertThat(call()).isEqualTo("cpu FALLBACK");
        assertThat(List.of(call(), call())).containsOnly("cpu DEOPTED");
        assertThat(gpu.runs).hasValue(1);
        Deopt deopt = runtime.deopts().getFirst();
        assertThat(routing.deopt("gpu", deopt.fingerprint()).map(Deopt::reason)).hasValue(reason);
        OffloadTotals totals = routing.totals();
        assertThat(List.of(totals.successes(), totals.fallbacks(), totals.skipped()))
                .containsExactly(1L, 1L, 2L);
        assertThat(totals.successRate()).isEqualTo(0.5);

        gpu.before = _ -> {};
        assertThat(routing.clearDeopts("gpu")).isOne();
        assertThat(call()).isEqualTo("gpu DEVICE");
    }

    @Test
    void anOperatorCanRecordAndClearADeopt() {
        long fingerprint = routing.explain(model, Map.of("a", X)).getFirst().fingerprint();
        routing.recordDeopt("gpu", fingerprint, "cuda_error", "suspect");
        assertThat(call()).isEqualTo("cpu DEOPTED");
        assertThat(routing.clearDeopt("gpu", fingerprint)).isTrue();
        assertThat(routing.clearDeopt("gpu", fingerprint)).isFalse();
        assertThat(call()).isEqualTo("gpu DEVICE");
        assertThatThrownBy(() -> routing.recordDeopt("gpu", 1, "whim", "")).hasMessageContaining("assembly_failed");
        assertThatThrownBy(() -> routing.recordDeopt("cpu", 1, "cuda_error", ""))
                .hasMessageContaining("no device");
        assertThatThrownBy(() -> routing.clearDeopts("tpu")).hasMessageContaining("auto, cpu, gpu");
    }

    @Test
    void aBadRequestNeitherRetriesNorDeopts() {
        gpu.failWith(() -> new BadRequestException("index 9 is out of range"));
        assertThatThrownBy(this::call).isInstanceOf(BadRequestException.class);
        assertThat(List.of(gpu.runs.get(), cpu.runs.get())).containsExactly(1, 0);

        gpu.failWith(() -> new SiteException("illegal address"));
        cpu.failWith(() -> new BadRequestException("index 9 is out of range"));
        assertThatThrownBy(this::call).isInstanceOf(BadRequestException.class);
        gpu.before = _ -> {};
        assertThat(call()).isEqualTo("gpu DEVICE");
        assertThat(routing.totals().fallbacks()).isZero();
    }

    @ParameterizedTest
    @CsvSource({"fallback,1", "gpu_to_cpu,3"})
    void withASwitchOffTheDevicesErrorReachesTheCaller(String key, int attempts) {
        set(key, "off");
        gpu.failWith(() -> new SiteOutOfMemoryException("full"));
        assertThatThrownBy(this::call).isInstanceOf(SiteOutOfMemoryException.class);
        assertThat(List.of(gpu.runs.get(), cpu.runs.get())).containsExactly(attempts, 0);
    }

    @Test
    void aNamedSiteIsNeverReplaced() {
        gpu.failWith(() -> new SiteException("launch failed"));
        Model named = runtime.define(
                Formula.of(x -> x.neg()), LoadOptions.builder().site("gpu").build());
        assertThatThrownBy(() -> named.run(X)).isInstanceOf(SiteException.class).hasMessage("launch failed");
        assertThat(cpu.runs).hasValue(0);
        assertThat(runtime.deopts()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3, 5})
    void outOfMemoryIsRetriedAndThenCoolsDown(int attempts) {
        set("max_retries", attempts);
        gpu.failWith(() -> new SiteOutOfMemoryException("full"));
        assertThat(List.of(call(), call())).containsExactly("cpu FALLBACK", "cpu COOLING_DOWN");
        assertThat(List.of(gpu.runs.get(), gpu.trims.get() + 1, pauses.get() + 1))
                .containsOnly(attempts);
        assertThat(runtime.deopts()).isEmpty();
        gpu.before = _ -> {};
        pass(Duration.ofSeconds(31));
        assertThat(call()).isEqualTo("gpu DEVICE");
    }

    @ParameterizedTest
    @CsvSource({"on,gpu DEVICE", "off,cpu FALLBACK"})
    void cleanupMakesRoom(String cleanup, String answer) {
        set("memory_cleanup", cleanup);
        gpu.before = _ -> {
            if (gpu.trims.get() == 0) {
                throw new SiteOutOfMemoryException("full");
            }
        };
        assertThat(call()).isEqualTo(answer);
    }

    private void fitOnlyHalves() {
        gpu.before = program -> {
            if (program.values().stream().noneMatch(value -> value.type().elementType() == ElementType.FLOAT16)) {
                throw new SiteOutOfMemoryException("full");
            }
        };
    }

    @Test
    void precisionIsReducedOnlyWhenAllowedAndShowsInTheRoute() {
        fitOnlyHalves();
        assertThat(call()).isEqualTo("cpu FALLBACK");
        routing.clearDeopts("gpu");
        set("reduce_precision", "on");
        Result result = model.run(X);
        assertThat(answerOf(result)).isEqualTo("gpu REDUCED_PRECISION");
        float[] exact = onCpu(WEIGHTS, X).toFloatArray();
        assertThat(result.get(0).toFloatArray()).isNotEqualTo(exact).containsExactly(exact, within(0.02f));

        gpu.runs.set(0);
        assertThat(call()).isEqualTo("gpu REDUCED_PRECISION");
        assertThat(gpu.runs).hasValue(1);
        model.close();
        assertThat(gpu.open).hasValue(0);
    }

    @Test
    void aResultThatReducedPrecisionSpoilsIsNotUsed() {
        fitOnlyHalves();
        set("reduce_precision", "on");
        assertThat(call()).isEqualTo("gpu REDUCED_PRECISION");
        float[] beyondHalves = new float[256];
        Arrays.fill(beyondHalves, 1e6f);
        assertThat(call(model, Tensor.of(beyondHalves, 16, 16))).isEqualTo("cpu FALLBACK");
        assertThat(call()).isEqualTo("cpu COOLING_DOWN");
    }

    @Test
    void whenTheCpuFailsTooTheErrorCarriesBothCauses() {
        gpu.failWith(() -> new SiteException("launch failed"));
        cpu.failWith(() -> new SiteOutOfMemoryException("heap is full"));
        assertThatThrownBy(this::call)
                .hasMessageContainingAll("launch failed", "heap is full")
                .hasCauseInstanceOf(SiteOutOfMemoryException.class)
                .hasSuppressedException(new SiteException("launch failed"));
    }

    @Test
    void aLostDeviceIsOutUntilItIsRestored() {
        gpu.failWith(() -> new DeviceLostException("fell off the bus", true));
        assertThat(List.of(call(), call())).containsExactly("cpu FALLBACK", "cpu ABSENT");
        assertThat(reason()).contains("fell off the bus", "restart");
        assertThat(runtime.health().restartNeeded()).isTrue();
        gpu.before = _ -> {};
        assertThat(routing.restore("gpu")).isTrue();
        assertThat(call()).isEqualTo("gpu DEVICE");
        assertThat(runtime.health().isReady()).isTrue();
    }

    @Test
    void aHungDeviceCostsNoCallAndABoundedNumberOfThreads() throws Exception {
        set("device_deadline_ms", 150);
        CountDownLatch end = new CountDownLatch(1);
        gpu.before = _ -> block(end);
        try (ExecutorService callers = Executors.newVirtualThreadPerTaskExecutor()) {
            Callable<String> caller = () -> model.run(X).route().site();
            for (Future<String> site : callers.invokeAll(Collections.nCopies(100, caller))) {
                assertThat(site.get()).isEqualTo("cpu");
            }
            assertThat(gpu.runs.get()).isBetween(1, Lanes.COUNT);
            assertThat(runtime.health().detail()).contains("hung", "device_deadline_ms");
        } finally {
            end.countDown();
        }
    }

    @Test
    void closingAModelDoesNotWaitForALostDevice() {
        gpu.failWith(() -> new DeviceLostException("hung", false));
        assertThat(call()).isEqualTo("cpu FALLBACK");
        CountDownLatch end = new CountDownLatch(1);
        gpu.releasing = () -> block(end);
        model.close();
        assertThat(cpu.released).hasSize(1);
        assertThat(gpu.released).isEmpty();
        end.countDown();
    }

    @Test
    void aNamedDeviceHasTheDeadlineToo() {
        set("device_deadline_ms", 50);
        CountDownLatch end = new CountDownLatch(1);
        gpu.before = _ -> block(end);
        Model named = runtime.define(
                Formula.of(x -> x.neg()), LoadOptions.builder().site("gpu").build());
        assertThatThrownBy(() -> named.run(X)).isInstanceOf(DeviceLostException.class);
        end.countDown();
    }

    @Test
    void aStalledDeviceLeavesTheCpuTimeToMeetTheCallersDeadline() {
        CountDownLatch end = new CountDownLatch(1);
        gpu.before = _ -> block(end);
        RunOptions soon = RunOptions.builder().deadline(Duration.ofMillis(900)).build();
        assertThat(answerOf(model.run(Map.of("a", X), soon))).isEqualTo("cpu FALLBACK");
        assertThat(call()).isEqualTo("cpu COOLING_DOWN");
        assertThat(runtime.health().isReady()).isTrue();
        end.countDown();
        eventually(() -> !device.lanes().isLagging());
        pass(Duration.ofSeconds(1));
        assertThat(call()).isEqualTo("gpu DEVICE");
    }

    @Test
    void aLateFailureOfAnOldGenerationDoesNotMarkTheNew() {
        gpu.before = _ -> {
            registry.add(new ScriptedSite("gpu", nanos, work -> work));
            throw new SiteException("old code");
        };
        assertThat(call()).isEqualTo("cpu FALLBACK");
        assertThat(runtime.deopts()).isEmpty();
        set("trial_budget_percent", 5);
        assertThat(learn(model, X)).isEqualTo("gpu DEVICE");
    }

    @Test
    void fallbacksAreLoggedAtALimitedRateAndAsOneLine() {
        gpu.failWith(() -> new SiteException("node \033[2J\nforged"));
        Runnable fallBack = () -> {
            routing.clearDeopts("gpu");
            assertThat(call()).isEqualTo("cpu FALLBACK");
        };
        IntStream.range(0, 5).forEach(_ -> fallBack.run());
        assertThat(log).singleElement().asString().contains("gpu", "cuda_error").doesNotContain("\033", "\n");
        pass(Duration.ofSeconds(11));
        fallBack.run();
        assertThat(log.getLast()).contains("4 more");
        set("log_fallbacks", "off");
        pass(Duration.ofSeconds(11));
        fallBack.run();
        assertThat(log).hasSize(2);
    }
}
