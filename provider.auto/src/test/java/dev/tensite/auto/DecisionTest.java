package dev.tensite.auto;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tensite.Formula;
import dev.tensite.Health;
import dev.tensite.LoadOptions;
import dev.tensite.Model;
import dev.tensite.SiteUnavailableException;
import dev.tensite.Tensor;
import dev.tensite.UnsupportedException;
import dev.tensite.core.sites.Generation;
import dev.tensite.modeled.ModeledSite;
import dev.tensite.site.TensorExecutor;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DecisionTest extends Rig {
    @Test
    void withoutDevicesTheCpuAnswersAndNothingIsMeasuredOrWritten() {
        assertThat(learn(model, X)).isEqualTo("cpu ABSENT");
        Generation measured = registry.serving().getLast();
        assertThat(measured.history().estimate(measured.jobs().getFirst().program()))
                .isEmpty();
        assertThat(cpu.prepared).hasValue(1);
        assertThat(folder).isEmptyDirectory();
        assertThat(routing.totals().successRate()).isZero();
    }

    @Test
    void anAbsentDeviceIsNamedByAutoAndFailsWhenAskedFor() {
        gpu.health = Health.absent("no driver is installed");
        registry.add(gpu);
        assertThat(call()).isEqualTo("cpu ABSENT");
        assertThat(reason()).contains("gpu", "no driver is installed");
        LoadOptions named = LoadOptions.builder().site("gpu").build();
        assertThatThrownBy(() -> runtime.define(Formula.of(x -> x.neg()), named))
                .isInstanceOf(SiteUnavailableException.class)
                .hasMessageContaining("no driver is installed");
    }

    @Test
    void aDeviceThatTurnsUpLaterIsFound() {
        gpu.health = Health.absent("unplugged");
        registry.add(gpu);
        call();
        gpu.health = Health.ready();
        Model tiny = runtime.define(Formula.of(x -> x.neg()));
        IntStream.range(0, 4096).forEach(_ -> tiny.run(Tensor.scalar(1f)));
        assertThat(learn(model, X)).isEqualTo("gpu DEVICE");
    }

    @Test
    void theCpuAnswersUntilATrialShowsTheDeviceToBeFaster() {
        registry.add(gpu);
        assertThat(List.of(call(), call(), call())).containsOnly("cpu ABSENT");
        assertThat(call()).isEqualTo("gpu DEVICE");
        assertThat(reason()).contains("gpu takes 58.2 us", "the CPU 819 us");
        assertThat(gpu.prepared).hasValue(1);
    }

    @Test
    void smallModelsStayOnTheCpu() {
        registry.add(gpu);
        assertThat(learn(product(random(3, 4, 4)), random(4, 1, 4))).isEqualTo("cpu CPU_FASTER");
    }

    @Test
    void aWinWithinTheMarginIsInconclusive() {
        gpu.nanosOfWork = work -> 95 * work;
        registry.add(gpu);
        assertThat(learn(model, X)).isEqualTo("cpu INCONCLUSIVE");
        assertThat(reason()).contains("margin of 10%", "route_margin_percent");
        set("route_margin_percent", 2);
        assertThat(call()).isEqualTo("gpu DEVICE");
    }

    @Test
    void aWinWithinTheNoiseIsInconclusive() {
        gpu.nanosOfWork = work -> (10 + 30L * (gpu.runs.get() % 5)) * work;
        registry.add(gpu);
        assertThat(learn(model, X)).isEqualTo("cpu INCONCLUSIVE");
        assertThat(reason()).contains("within the noise");
    }

    @Test
    void aModeledDeviceIsUsedOnlyWhenAccepted() {
        ModeledSite device = modeled("modeled", "on");
        registry.add(device);
        assertThat(learn(model, X)).isEqualTo("cpu NON_PHYSICAL");
        assertThat(device.runs()).isZero();
        set("accept_non_physical", "on");
        assertThat(learn(model, X)).isEqualTo("modeled DEVICE");
    }

    @Test
    void aDeclinedProgramIsNotOfferedAgainAndIsNoDeopt() {
        gpu.failWith(() -> new UnsupportedException("no products here"));
        registry.add(gpu);
        assertThat(learn(model, X)).isEqualTo("cpu UNSUPPORTED");
        pass(Duration.ofHours(1));
        assertThat(call()).isEqualTo("cpu UNSUPPORTED");
        assertThat(gpu.runs).hasValue(1);
        assertThat(runtime.deopts()).isEmpty();
    }

    @Test
    void withoutATrialBudgetNoDeviceIsTried() {
        set("trial_budget_percent", 0);
        registry.add(gpu);
        assertThat(learn(model, X)).isEqualTo("cpu ABSENT");
        assertThat(reason()).contains("tensite profile");
        assertThat(gpu.runs).hasValue(0);
    }

    @Test
    void trialsKeepToTheirShareOfTime() {
        gpu.nanosOfWork = _ -> 100_000_000;
        registry.add(gpu);
        for (int i = 0; i < 600; i++) {
            assertThat(call()).startsWith("cpu");
            pass(Duration.ofSeconds(1));
        }
        assertThat(gpu.runs.get() * 1e8).isBetween(2e9, 2e9 + 0.05 * nanos.get());
    }

    @Test
    void overASweepTwoDevicesAreUsedWithinFivePercentOfTheBest() {
        cpu.nanosOfWork = work -> work;
        List<ModeledSite> devices = List.of(
                modeled("near", "launch_us=10,transfer_gbps=20,gflops=4"),
                modeled("far", "launch_us=100,transfer_gbps=10,gflops=1000"));
        devices.forEach(registry::add);
        set("accept_non_physical", "on");
        set("verify_budget_percent", 0);
        Model wide = product(random(5, 32, 32));
        List<String> winners = new ArrayList<>();
        long best = 0;
        for (int rows = 1; rows <= 512; rows *= 2) {
            Tensor input = random(rows, rows, 32);
            long work = 2L * rows * 32 * 32 + 1;
            long moved = 2 * input.type().byteSize();
            winners.add(learn(wide, input));
            best += devices.stream()
                    .mapToLong(device -> device.behaviour().nanos(moved, work))
                    .reduce(work, Math::min);
        }
        LongAdder taken = new LongAdder();
        registry.dispatches().add((_, _, _, time) -> taken.add(time));
        for (int rows = 1; rows <= 512; rows *= 2) {
            call(wide, random(rows, rows, 32));
        }
        assertThat(winners.stream().distinct().filter(winner -> !winner.endsWith("INCONCLUSIVE")))
                .containsExactly("cpu CPU_FASTER", "near DEVICE", "far DEVICE");
        assertThat(taken.doubleValue()).isBetween(0.999 * best, 1.05 * best);
    }

    @Test
    void aDeviceThatTurnsSlowLosesTheWorkAndWinsItBack() {
        registry.add(gpu);
        set("verify_budget_percent", 0);
        assertThat(learn(model, X)).isEqualTo("gpu DEVICE");
        gpu.nanosOfWork = work -> 300 * work;
        assertThat(Stream.generate(this::call).limit(20).toList())
                .startsWith("gpu DEVICE")
                .endsWith("cpu CPU_FASTER")
                .filteredOn(answer -> answer.startsWith("gpu"))
                .hasSizeLessThanOrEqualTo(5);
        gpu.nanosOfWork = work -> work;
        pass(Duration.ofSeconds(2));
        assertThat(call()).isEqualTo("cpu CPU_FASTER");
        assertThat(call()).isEqualTo("gpu DEVICE");
    }

    @Test
    void aCpuThatIsSlowOnlyWhileColdKeepsTheWork() {
        cpu.nanosOfWork = work -> cpu.runs.get() < 20 ? 100 * work : work;
        registry.add(gpu);
        assertThat(learn(model, X)).isEqualTo("cpu CPU_FASTER");
    }

    @Test
    void aCpuThatSpeedsUpWinsTheWorkBack() {
        offloading();
        set("trial_budget_percent", 5);
        cpu.nanosOfWork = work -> work;
        pass(Duration.ofSeconds(2));
        assertThat(call()).isEqualTo("gpu DEVICE");
        pass(Duration.ofMillis(20));
        assertThat(call()).isEqualTo("cpu CPU_FASTER");
    }

    @Test
    void aNewAutoSiteKnowsAllThatTheOldOneLearnt() {
        offloading();
        stopAuto();
        assertThat(answerOf(model.run(X))).isEqualTo("cpu ABSENT");
        startAuto();
        cpu.runs.set(0);
        assertThat(call()).isEqualTo("gpu DEVICE");
        assertThat(cpu.runs).hasValue(0);
        assertThat(routing.totals().successes()).isEqualTo(2);
    }

    @Test
    void aDeviceThatLeavesIsNotPinned() {
        Generation device = registry.add(new ScriptedSite("gpu", nanos, work -> work));
        assertThat(learn(model, X)).isEqualTo("gpu DEVICE");
        WeakReference<TensorExecutor> site = new WeakReference<>(device.executor());
        registry.remove(device);
        device = null;
        eventually(() -> {
            System.gc();
            return site.get() == null;
        });
        assertThat(call()).isEqualTo("cpu ABSENT");
    }

    @Test
    void aModelThatClosesUnderATrialKeepsItsWeightsUntilTheTrialEnds() {
        CountDownLatch go = new CountDownLatch(1);
        gpu.before = _ -> block(go);
        registry.add(gpu);
        IntStream.range(0, 3)
                .forEach(_ -> assertThat(model.run(X).route().site()).isEqualTo("cpu"));
        eventually(() -> gpu.runs.get() == 1);
        model.close();
        assertThat(gpu.released).isEmpty();
        go.countDown();
        settle();
        assertThat(gpu.released).hasSize(1);
        assertThat(gpu.open).hasValue(0);
    }
}
