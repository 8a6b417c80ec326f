package dev.tensite.gpucheck.parts;

import dev.tensite.SiteStatus;
import dev.tensite.launcher.Tensite;
import java.io.IOException;

/** Finds the GPU, or says why there is none. */
final class DevicePart {
    private DevicePart() {}

    static void run(Stage stage, Findings findings) throws IOException {
        try (Tensite runtime = stage.runtime().start()) {
            SiteStatus site = runtime.sites().stream()
                    .filter(candidate -> candidate.name().equals(Stage.CUDA))
                    .findFirst()
                    .orElseThrow(() -> new IllegalStateException("the CUDA site did not start; see the log"));
            findings.require(site.health().isReady(), site.health().toString());
            findings.figure("device", site.device());
            findings.figure("revision", site.revision());
            findings.figure(
                    "physical", site.health().isReady() && !site.device().contains("not physical"));
        }
    }
}
