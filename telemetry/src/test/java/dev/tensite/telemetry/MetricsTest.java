package dev.tensite.telemetry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tensite.core.sites.Generation;
import dev.tensite.core.sites.Job;
import dev.tensite.site.DeviceLostException;
import java.util.List;
import org.junit.jupiter.api.Test;

class MetricsTest {
    private final Rig rig = new Rig();

    private List<String> metrics() {
        return rig.telemetry.metrics().lines().toList();
    }

    @Test
    void callsAndLatencyCountWithTelemetryOffAndThroughAReset() {
        rig.modeled("device", "launch_us=2000,transfer_gbps=1e9,gflops=1e9");
        Rig.run(rig.model("device"), 4, 3);
        rig.telemetry.reset();

        assertThat(metrics())
                .contains(
                        "tensite_calls_total{site=\"device\"} 3.0",
                        "tensite_call_duration_seconds_bucket{site=\"device\",le=\"0.001\"} 0",
                        "tensite_call_duration_seconds_bucket{site=\"device\",le=\"0.0025\"} 3",
                        "tensite_call_duration_seconds_sum{site=\"device\"} 0.006",
                        "tensite_offload_success_total{site=\"device\"} 0.0");
    }

    @Test
    void offloadsCountBySiteAndReasonFromZero() {
        Generation device = rig.modeled("device", "on");
        Job job = rig.job();
        rig.telemetry.answered(device, job, device.leg("DEVICE", ""), 1);
        rig.telemetry.answered(device, job, device.leg("REDUCED_PRECISION", ""), 1);
        rig.registry.dispatches().fellBack(device, job, "out_of_memory");
        rig.registry.dispatches().fellBack(device, job, "something new");

        assertThat(metrics())
                .contains(
                        "tensite_offload_success_total{site=\"device\"} 2.0",
                        "tensite_offload_fallback_total{reason=\"out_of_memory\",site=\"device\"} 1.0",
                        "tensite_offload_fallback_total{reason=\"cuda_error\",site=\"device\"} 0.0",
                        "tensite_offload_fallback_total{reason=\"(other)\",site=\"device\"} 1.0");
    }

    @Test
    void gaugesStayUpWhileADeviceIsOutAndFallWithANewGeneration() {
        Generation device = rig.modeled("device", "device_loss=1");
        device.deopts().record(1, "numerical_divergence", "");
        assertThatThrownBy(() -> Rig.run(rig.model("device"), 4, 1)).isInstanceOf(DeviceLostException.class);
        String deopts = "tensite_deopts_active{reason=\"numerical_divergence\",site=\"device\"} ";
        String degraded = "tensite_site_health{site=\"device\",state=\"degraded\"} ";

        assertThat(metrics())
                .contains(deopts + "1.0", degraded + "1.0", "tensite_site_revision{revision=\"1\",site=\"device\"} 1.0")
                .isEqualTo(metrics());

        rig.modeled("device", "on");
        assertThat(metrics())
                .contains(deopts + "0.0", degraded + "0.0", "tensite_site_generation{site=\"device\"} 2.0");
    }

    @Test
    void sitesThatComeAndGoUnderNewNamesDoNotGrowTheLabelsForEver() {
        for (int i = 0; i < 100; i++) {
            Generation site = rig.modeled("device" + i, "on");
            Rig.run(rig.model(site.name()), 4, 1);
            rig.registry.remove(site);
        }
        assertThat(metrics())
                .filteredOn(line -> line.startsWith("tensite_calls_total"))
                .hasSize(65)
                .contains("tensite_calls_total{site=\"(other)\"} 36.0");
    }
}
