package dev.tensite.cuda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tensite.SiteUnavailableException;
import dev.tensite.Tensor;
import dev.tensite.core.trace.Term;
import dev.tensite.core.trace.WeightScope;
import dev.tensite.emulator.Emulator;
import dev.tensite.emulator.Machine;
import dev.tensite.emulator.Resources;
import dev.tensite.site.DeviceIdentity;
import dev.tensite.site.Request;
import dev.tensite.site.SiteCard;
import dev.tensite.site.TensorExecutor;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@EnabledOnOs(value = OS.LINUX, architectures = "amd64")
class DiscoveryTest {
    private static final Tensor INPUT = Tensor.of(new float[] {1, -2});
    private static final Request NEGATION =
            Request.of(OnEmulator.trace(new WeightScope("test"), Term::neg, 2), List.of(INPUT));

    private static String absence() {
        List<TensorExecutor> sites = CudaSites.discover();
        assertThat(sites).hasSize(1);
        SiteCard card = sites.getFirst().card();
        assertThat(card.name()).isEqualTo("cuda");
        assertThat(card.health().isAbsent()).isTrue();
        assertThatThrownBy(() -> sites.getFirst().execute(NEGATION))
                .isInstanceOf(SiteUnavailableException.class)
                .hasMessageContaining(card.health().detail());
        return card.health().detail();
    }

    @Test
    void eachGpuIsASiteThatTakesNothingBeforeItsFirstProgram() {
        try (Emulator gpu = Emulator.start(Machine.standard().withDevices(3).withCapability(9, 0))) {
            List<TensorExecutor> sites = CudaSites.discover();

            assertThat(sites).extracting(site -> site.card().name()).containsExactly("cuda", "cuda:1", "cuda:2");
            DeviceIdentity device = sites.getFirst().card().device();
            assertThat(device.driver()).isEqualTo("CUDA 12.6");
            assertThat(device.computeCapability()).contains("9.0");
            assertThat(device.isPhysical()).isFalse();
            assertThat(gpu.resources()).isEqualTo(Resources.NONE);

            for (TensorExecutor site : sites) {
                assertThat(site.execute(NEGATION).getFirst().toFloatArray()).containsExactly(-1, 2);
            }
            assertThat(gpu.resources().contexts()).isEqualTo(3);
            sites.forEach(site -> ((CudaSite) site).close());
            assertThat(gpu.resources()).isEqualTo(Resources.NONE);
            assertThat(gpu.violations()).isEmpty();
        }
    }

    @Test
    void anOldDriverIsNamedWithWhatIsNeededAndTheRemedy() {
        try (Emulator gpu = Emulator.start(Machine.standard().withDriverVersion(11_000))) {
            assertThat(absence()).contains("supports CUDA 11.0", "needs CUDA 11.4", "update the driver");
            assertThat(gpu.calls("cuInit")).isZero();
        }
    }

    @Test
    void anOldGpuIsNamedWithWhatIsNeeded() {
        try (Emulator _ = Emulator.start(Machine.standard().withCapability(6, 1))) {
            assertThat(absence()).contains("compute capability 6.1", "needs 7.0", "CUDA_VISIBLE_DEVICES");
        }
    }

    @Test
    void aDriverWithoutAGpuSaysWhereToLook() {
        try (Emulator _ = Emulator.start(Machine.standard().withDevices(0))) {
            assertThat(absence()).contains("sees no GPU", "nvidia-smi");
        }
    }

    @ParameterizedTest
    @CsvSource({"803, needs a kernel module of its own version", "999, check that nvidia-smi works"})
    void aDriverThatDoesNotStartGivesItsCodeAndARemedy(int code, String remedy) {
        try (Emulator gpu = Emulator.start()) {
            gpu.faults().fail("cuInit", code, 1);

            assertThat(absence()).contains("driver for CUDA 12.6", remedy, "cuInit returned CUDA_ERROR_", "" + code);
        }
    }
}
