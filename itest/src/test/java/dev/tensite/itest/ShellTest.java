package dev.tensite.itest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonParser;
import dev.tensite.Model;
import dev.tensite.Tensor;
import dev.tensite.UnsupportedException;
import dev.tensite.admin.Control;
import dev.tensite.formats.tensor.TensorFiles;
import dev.tensite.launcher.InProcessCommandLine;
import dev.tensite.launcher.InProcessCommandLine.Outcome;
import dev.tensite.launcher.Tensite;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The shell in a real framework: in its own runtime, and attached to an application's. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Timeout(180)
class ShellTest {
    private final InProcessCommandLine commandLine = new InProcessCommandLine();

    private Path folder;

    @BeforeAll
    void writeFiles(@TempDir Path temporary) throws IOException {
        folder = temporary;
        Files.write(folder.resolve("add.onnx"), Models.add());
        Files.writeString(folder.resolve("broken.jar"), "no jar");
        Files.write(folder.resolve("library.jar"), Bundles.importing("dev.tensite"));
        Tensor row = Models.row(1, 2);
        TensorFiles.write(folder.resolve("in.npz"), new TreeMap<>(Map.of("a", row, "b", row)));
    }

    @AfterAll
    void stop() {
        commandLine.close();
    }

    /** Runs a script in the test's folder. */
    private Outcome shell(String script, String... options) {
        Stream<String> words = Stream.of("shell", "-c", "cd " + folder + "; " + script);
        return commandLine.run(Stream.concat(words, Stream.of(options)).toArray(String[]::new));
    }

    private String succeed(String script, String... options) {
        Outcome outcome = shell(script, options);
        assertThat(outcome.status()).as("%s", outcome).isZero();
        return outcome.out();
    }

    /** No test has a terminal, so none would notice a prompt that cannot load its classes. */
    @Test
    void thePromptHasAllThatItNeedsOfJLine() throws IOException {
        Path bundle = Checkout.launcherJars("export/tensite").stream()
                .filter(jar -> jar.getFileName().toString().startsWith("shell"))
                .findAny()
                .orElseThrow();
        Pattern reference = Pattern.compile("org/jline/(keymap|reader|terminal|utils)/[A-Z][A-Za-z]*(?=[;$])");
        Set<String> needed = new TreeSet<>();
        try (ZipFile jar = new ZipFile(bundle.toFile())) {
            for (ZipEntry entry : Collections.list(jar.entries())) {
                String content = new String(jar.getInputStream(entry).readAllBytes(), StandardCharsets.ISO_8859_1);
                reference.matcher(content).results().forEach(found -> needed.add(found.group() + ".class"));
            }
            assertThat(needed)
                    .hasSizeGreaterThan(50)
                    .filteredOn(name -> jar.getEntry(name) == null)
                    .isEmpty();
        }
    }

    @Test
    void everyCommandHasHelp() {
        List<String> names = List.of(("sites install promote rollback remove recompile load unload models run bench"
                        + " profile explain ledger deopts cleardeopts settings telemetry metrics")
                .split(" "));
        assertThat(succeed("help")).contains(names);
        for (String name : names) {
            assertThat(succeed("help " + name + "; tensite:" + name + " --help"))
                    .contains("Usage: " + name);
        }
    }

    @Test
    void aLoadedModelRunsByNameUntilItIsUnloaded() {
        assertThat(succeed("load add.onnx --name sum --site cpu; run sum --inputs in.npz; models"))
                .contains("2, 4")
                .containsPattern("sum +cpu +shell +a b +sum");
        assertThat(shell("load add.onnx --name sum").err()).contains("loaded already");
        assertThat(succeed("bench sum --inputs in.npz --seconds 0.01 --json; unload sum; models"))
                .contains("p50_ms", "No model is loaded");
    }

    @ParameterizedTest
    @CsvSource({
        "frobnicate, 2, no command",
        "run add.onnx, 2, input",
        "run add.onnx --set threads=1, 2, Unknown option",
        "settings threads=1 telemetry=loud, 2, must be one of",
        "settings thread, 2, no setting",
        "telemetry sideways, 2, telemetry takes",
        "unload nothing, 2, no model",
        "cleardeopts nowhere, 2, nowhere",
        "load \"open, 2, cannot read the command",
        "install broken.jar, 1, broken.jar",
        "felix:install broken.jar, 1, Exception",
        "remove cpu, 1, cpu"
    })
    void aScriptStopsAtTheFirstFailureWithItsStatus(String command, int status, String message) {
        Outcome outcome = shell(command + "; sites");
        assertThat(outcome.status()).as("%s", outcome).isEqualTo(status);
        assertThat(outcome.err()).contains(message).doesNotContain("\tat ");
        assertThat(outcome.out()).doesNotContain("GENERATION");
    }

    @Test
    void felixsCommandsWorkToo() {
        String id = succeed("felix:install library.jar").replaceFirst("(?s).*Bundle ID: ([0-9]+).*", "$1");
        assertThat(succeed("start " + id + "; lb -s | grep example; stop example; uninstall example"))
                .containsPattern("Active.*example");
        assertThat(succeed("update dev.tensite.provider.cpu; run add.onnx --inputs in.npz; scr:list"))
                .contains("2, 4", "dev.tensite.cpu.CpuSite");
    }

    @Test
    void aSiteIsStagedPromotedAndRolledBack() {
        Path jar = Checkout.launcherJars("export/tensite").stream()
                .filter(file -> file.getFileName().toString().startsWith("provider.modeled"))
                .findAny()
                .orElseThrow();
        assertThat(succeed("tensite:install " + jar + " --stage; staged; promote dev.tensite.provider.modeled;"
                        + " staged; rollback dev.tensite.provider.modeled"))
                .containsSubsequence("is staged", "is staged", "is serving", "No candidate", "is serving");
    }

    @Test
    void aLostDeviceShowsAndIsRestored() {
        assertThat(shell("settings modeled2=device_loss=1; run add.onnx --inputs in.npz --site modeled2")
                        .status())
                .isEqualTo(1);
        assertThat(succeed("metrics | grep 'health.*modeled2.*degraded'; settings modeled2=on; cleardeopts; deopts;"
                        + " run add.onnx --inputs in.npz --site modeled2; settings modeled2=off"))
                .containsSubsequence("} 1.0", "Restored modeled2", "No program is deopted", "2, 4");
    }

    @Test
    void telemetryIsWrittenOnlyWhenAskedFor() throws IOException {
        assertThat(succeed("telemetry off; telemetry reset; run add.onnx --inputs in.npz; telemetry flush none"))
                .contains("Wrote 0 dispatch and 0 miss lines");

        Path records = folder.resolve("records");
        succeed("run add.onnx --inputs in.npz; ledger", "--telemetry", records.toString());
        String line = Files.readString(records.resolve("dispatches.jsonl"));
        assertThat(JsonParser.parseString(line).getAsJsonObject().get("count").getAsInt())
                .isEqualTo(1);
        assertThat(line).contains("\"site\":\"cpu\"", "\"operation\":\"add\"");
    }

    @Test
    void withoutAFolderTelemetryGoesBesideTheProfile() {
        Path profiles = folder.resolve("profiles");
        Outcome before = shell("settings profile_dir=" + profiles + "; telemetry flush");
        assertThat(before.err()).contains("no profile");
        assertThat(succeed("profile --site cpu --seconds 0.05; telemetry flush"))
                .contains("miss lines to " + profiles);
    }

    @Test
    void attachesToAnApplicationAndLeavesItsModelOpen() {
        Path socket = folder.resolve("control");
        String[] attach = {"--connect", socket.toString()};
        try (Tensite application = Tensite.builder().control(socket).start();
                Model model = application.load(folder.resolve("add.onnx"))) {
            assertThat(succeed("models; run add --inputs in.npz; settings telemetry=coarse; exit; frobnicate", attach))
                    .containsPattern("add +auto +application")
                    .contains("2, 4");
            assertThat(application.settings()).containsEntry("telemetry", "coarse");

            Outcome refused = shell("unload add", attach);
            assertThat(refused.status()).isEqualTo(2);
            assertThat(refused.err()).contains("belongs to the application");
            assertThat(model.run(Models.row(1), Models.row(2)).get(0).toFloatArray())
                    .containsExactly(3);
        }
        assertThat(socket).doesNotExist();
        assertThat(shell("sites", attach).err()).contains("cannot attach");
    }

    @Test
    void aRuntimeThatAsksForNoShellHasNone() {
        try (Tensite application = Tensite.start()) {
            assertThatThrownBy(() -> application.service(Control.class)).isInstanceOf(UnsupportedException.class);
        }
    }
}
