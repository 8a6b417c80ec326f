package dev.tensite.itest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tensite.BadRequestException;
import dev.tensite.Expr;
import dev.tensite.Formula;
import dev.tensite.LoadOptions;
import dev.tensite.Model;
import dev.tensite.Result;
import dev.tensite.SiteStatus;
import dev.tensite.SiteUnavailableException;
import dev.tensite.TensorRuntime;
import dev.tensite.launcher.Tensite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LauncherTest {
    @TempDir
    Path folder;

    private Path storage() {
        return folder.resolve("storage");
    }

    private Tensite.Builder builder() {
        return Tensite.builder().storage(storage());
    }

    private static void assertAdds(TensorRuntime runtime) {
        try (Model model = runtime.load(Models.add())) {
            Result result = model.run(Models.row(1, 2), Models.row(10, 20));
            assertThat(result.get("sum")).isEqualTo(Models.row(11, 22));
            assertThat(result.route().site()).isEqualTo("cpu");
        }
    }

    @Test
    void runsTwiceInOneJvmAndRemovesItsStorage() {
        for (int round = 0; round < 2; round++) {
            try (Tensite runtime = builder().start()) {
                assertAdds(runtime);
                assertThat(storage()).isNotEmptyDirectory();
            }
            assertThat(storage()).isEmptyDirectory();
        }
    }

    @Test
    void runtimesSideBySideShareNeitherSettingsNorFate() {
        try (Tensite second = builder().set("threads", "3").start()) {
            try (Tensite first = builder().set("threads", "1").start()) {
                assertAdds(first);
                assertThat(first.settings()).containsEntry("threads", "1");
                assertThat(second.settings()).containsEntry("threads", "3");
            }
            assertAdds(second);
        }
    }

    @Test
    void closingEndsModelsEvenOnAnInterruptedThread() {
        Tensite runtime = builder().start();
        Model model = runtime.load(Models.add());
        Thread.currentThread().interrupt();
        runtime.close();
        assertThat(Thread.interrupted()).isTrue();
        runtime.close();
        assertThat(storage()).isEmptyDirectory();
        assertThatThrownBy(() -> model.run(Models.row(1), Models.row(2))).hasMessageContaining("closed");
        assertThatThrownBy(runtime::sites).hasMessageContaining("closed");
    }

    @Test
    void aResultOutlivesItsRuntime() {
        Result result;
        try (Tensite runtime = builder().start()) {
            result = runtime.define(Formula.of(Expr::neg)).run(Models.row(1));
        }
        assertThat(result.asMap()).containsEntry("result", Models.row(-1));
        assertThat(result.route().site()).isEqualTo("cpu");
        assertThat(result.toString()).contains("cpu");
        assertThat(result.route().legs().getFirst().hashCode()).isNotZero();
        assertThatThrownBy(() -> result.get("other")).isInstanceOf(BadRequestException.class);
    }

    @Test
    void anExtraSiteIsListedAndNeverReplacedSilently() throws IOException {
        Path jar = Files.write(folder.resolve("site.jar"), Bundles.withComponent(AbsentSite.class));
        try (Tensite runtime = builder().bundle(jar).start()) {
            assertThat(runtime.sites()).extracting(SiteStatus::name).contains("abacus", "cpu");
            LoadOptions abacus = LoadOptions.builder().site("abacus").build();
            assertThatThrownBy(() -> runtime.load(Models.add(), abacus))
                    .isInstanceOf(SiteUnavailableException.class)
                    .hasMessageContaining("no abacus is plugged in");
        }
    }

    @Test
    void aBadBundleIsRefusedWithItsCause() throws IOException {
        byte[] sound = Bundles.withComponent(AbsentSite.class);
        Map<String, byte[]> byCause = Map.of(
                "cannot install", Arrays.copyOf(sound, sound.length / 2),
                "no OSGi bundle", Bundles.jar(Map.of(), Map.of()),
                "com.example.missing", Bundles.importing("com.example.missing"),
                "the licence has expired", Bundles.withComponent(FailingComponent.class));
        for (Map.Entry<String, byte[]> bad : byCause.entrySet()) {
            Path jar = Files.write(folder.resolve("bad.jar"), bad.getValue());
            assertThatThrownBy(builder().bundle(jar)::start)
                    .isInstanceOf(BadRequestException.class)
                    .hasMessageContainingAll("bad.jar", bad.getKey());
            assertThat(storage()).isEmptyDirectory();
        }
    }

    @Test
    void anUnknownSettingIsRefused() {
        assertThatThrownBy(builder().set("treads", "2")::start)
                .isInstanceOf(BadRequestException.class)
                .hasMessageContaining("treads");
        assertThat(storage()).isEmptyDirectory();
    }
}
