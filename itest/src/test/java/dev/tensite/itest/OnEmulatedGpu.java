package dev.tensite.itest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensite.LoadOptions;
import dev.tensite.Model;
import dev.tensite.Result;
import dev.tensite.Route;
import dev.tensite.emulator.Emulator;
import dev.tensite.launcher.Tensite;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** Runtimes in Felix with the CUDA bundles, on a fresh emulated driver that no test may misuse. */
@EnabledOnOs(value = OS.LINUX, architectures = "amd64")
@Timeout(600)
abstract class OnEmulatedGpu {
    static final LoadOptions ON_CUDA = LoadOptions.builder().site("cuda").build();

    Emulator gpu;

    @BeforeEach
    void startDriver() {
        gpu = Emulator.start();
    }

    @AfterEach
    void stopDriver() {
        try (Emulator closing = gpu) {
            assertThat(closing.violations()).isEmpty();
        }
    }

    static Tensite.Builder runtime() {
        Tensite.Builder builder = Tensite.builder();
        Checkout.bundles("launcher.cuda").forEach(builder::bundle);
        return builder;
    }

    static Path siteJar() {
        return Checkout.bundles("launcher.cuda").stream()
                .filter(jar -> jar.getFileName().toString().startsWith("provider.cuda"))
                .findAny()
                .orElseThrow();
    }

    /** Calls a {@linkplain Models#product product with ones}, checks the result, and returns who answered. */
    static Route.Leg answer(Model model, float value) {
        Result result = model.run(Models.row(value, 1, 1, 1));
        assertThat(result.get(0).toFloatArray()).containsOnly(value + 3);
        return result.route().legs().getLast();
    }
}
