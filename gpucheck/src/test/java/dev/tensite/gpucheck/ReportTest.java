package dev.tensite.gpucheck;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import dev.tensite.gpucheck.parts.Part;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReportTest {
    private static final String DISCLAIMER = "Nothing in this report is a GPU figure.";

    @Test
    void onlyAWorkingPhysicalDeviceGivesGpuFigures() {
        assertThat(report(device(Report.Status.PASSED, true)).notice()).isEqualTo("Measured on some adapter.");
        assertThat(report(device(Report.Status.PASSED, false)).notice()).contains("emulated", DISCLAIMER);
        assertThat(report(device(Report.Status.FAILED, false)).notice()).contains("No GPU", DISCLAIMER);
    }

    @Test
    void aPartThatDidNotRunHasNotPassed() {
        Report.Outcome device = device(Report.Status.PASSED, true);

        assertThat(report(device).passed()).isTrue();
        assertThat(report(device, Report.Outcome.notRun(Part.SWAPS, "no time")).passed())
                .isFalse();
    }

    private static Report report(Report.Outcome... parts) {
        return Report.of(Instant.EPOCH, "build", List.of(parts));
    }

    private static Report.Outcome device(Report.Status status, boolean physical) {
        var figures = new JsonObject();
        figures.addProperty("device", "some adapter");
        figures.addProperty("physical", physical);
        return new Report.Outcome("device", status, "", 1, figures, List.of(), List.of());
    }
}
