package dev.tensite.cuda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tensite.BadRequestException;
import dev.tensite.CancelledException;
import dev.tensite.ElementType;
import dev.tensite.Tensor;
import dev.tensite.core.sites.Call;
import dev.tensite.core.trace.Term;
import dev.tensite.core.trace.WeightScope;
import dev.tensite.site.AssemblyFailedException;
import dev.tensite.site.CallContext;
import dev.tensite.site.DeviceLostException;
import dev.tensite.site.SiteException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FailureTest extends OnEmulator {
    @Test
    void anAssemblyErrorCarriesTheCompilersLog() {
        start();
        gpu.faults().fail("cuModuleLoadDataEx", 218, 1);

        assertThatThrownBy(() -> subject(Term::neg, 4))
                .isInstanceOf(AssemblyFailedException.class)
                .hasMessageMatching("(?s).*CUDA_ERROR_INVALID_PTX, 218 for kernel \\w+:\n.+");

        subject(Term::neg, 4).run(1);
    }

    @ParameterizedTest
    @ValueSource(ints = {700, 702, 710, 714, 715, 716, 717, 718, 719})
    void aStickyErrorLosesTheDeviceAndHealthSaysSo(int code) {
        start();
        ruined = true;
        Subject subject = new Layer().rows(3);
        subject.run(1);
        subject.run(2);
        gpu.faults().failKernel(code);

        for (int call = 0; call < 2; call++) {
            assertThatThrownBy(() -> subject.run(1))
                    .isInstanceOfSatisfying(
                            DeviceLostException.class,
                            lost -> assertThat(lost.restartNeeded()).isTrue())
                    .hasMessageContaining(", " + code);
        }

        assertThat(site.card().health().state()).isEqualTo("degraded");
        assertThat(site.card().health().restartNeeded()).isTrue();
        subject.close();
        site.trimMemory();
    }

    @Test
    void aGpuThatAnotherProcessHoldsCanBeTriedAgain() {
        start();
        gpu.faults().fail("cuDevicePrimaryCtxRetain", 46, 1);

        assertThatThrownBy(() -> subject(Term::neg, 4))
                .isInstanceOfSatisfying(
                        DeviceLostException.class,
                        lost -> assertThat(lost.restartNeeded()).isFalse());

        subject(Term::neg, 4).run(1);
    }

    /** Fails each call of a function in turn, from the first upload of a weight to the first replay. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "cuModuleLoadDataEx",
                "cuModuleGetFunction",
                "cuStreamCreate",
                "cuMemAlloc",
                "cuMemHostAlloc",
                "cuMemcpyHtoDAsync",
                "cuLaunchKernel",
                "cuGraphLaunch",
                "cuMemcpyDtoHAsync",
                "cuStreamQuery"
            })
    void anyOtherErrorFailsOneCallAndLeaksNothing(String function) {
        start();
        int failures = 0;
        for (int succeeding = 0; succeeding < 4; succeeding++) {
            site.recompile();
            site.trimMemory();
            Layer layer = new Layer();
            gpu.faults().failAfter(succeeding, function, 1, 1);
            try (Subject subject = layer.rows(3)) {
                subject.run(1);
                subject.run(2);
            } catch (SiteException e) {
                assertThat(e).isNotInstanceOf(DeviceLostException.class).hasMessageContaining(function);
                failures++;
            }
            gpu.faults().clear();
            layer.rows(3).run(3);
        }
        assertThat(failures).isPositive();
        assertThat(site.card().health().isReady()).isTrue();
    }

    @Test
    void aBadIndexFailsOnlyItsOwnCallAlsoInAGraph() {
        start();
        WeightScope scope = new WeightScope("test");
        Subject subject = new Subject(trace(
                scope, x -> x.gather(0, x.cast(ElementType.INT64).wrapIndex(10)), 10));
        float[] outside = new float[10];
        outside[7] = 10;

        for (int round = 0; round < 3; round++) {
            assertThatThrownBy(() -> subject.executable.run(List.of(Tensor.of(outside)), CallContext.unobserved()))
                    .isInstanceOf(BadRequestException.class)
                    .hasMessageContaining("index 10 is out of range");
            subject.run(round);
        }

        assertThat(gpu.counters().graphLaunches()).isEqualTo(4);
    }

    @Test
    void aCallPastItsDeadlineStartsNothing() {
        start();
        Subject subject = new Layer().rows(3);

        assertThatThrownBy(() -> subject.executable.run(List.of(subject.input(1)), new Call(Duration.ZERO, null)))
                .isInstanceOf(CancelledException.class);

        assertThat(gpu.counters().kernels()).isZero();
        subject.run(1);
    }
}
