package dev.tensite.itest;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.tensite.ElementType;
import dev.tensite.Tensor;
import dev.tensite.formats.tensor.TensorFiles;
import dev.tensite.launcher.InProcessCommandLine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The commands in a real framework, one for all tests. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class CommandLineTest {
    private final InProcessCommandLine commandLine = new InProcessCommandLine();

    private Path folder;

    @BeforeEach
    void writeFiles(@TempDir Path temporary) throws IOException {
        folder = temporary;
        Files.write(folder.resolve("add.onnx"), Models.add());
        Files.write(folder.resolve("odd.onnx"), Models.unsupported());
        Files.write(folder.resolve("cut.onnx"), Arrays.copyOf(Models.add(), Models.add().length / 2));
        Tensor row = Models.row(1, 2);
        write("ok.npz", Map.of("a", row, "b", row));
        write("missing.npz", Map.of("a", row));
        write("misnamed.npz", Map.of("a", row, "bee", row));
        write("rank.npz", Map.of("a", row, "b", row.reshape(1, 1, 2)));
        write("type.npz", Map.of("a", row, "b", Tensor.of(new long[] {1, (1L << 40) + 1}, 1, 2)));
        write("doubles.npy", Map.of("b", row.cast(ElementType.FLOAT64)));
    }

    @AfterAll
    void stop() {
        commandLine.close();
    }

    private void write(String name, Map<String, Tensor> tensors) {
        TensorFiles.write(folder.resolve(name), new TreeMap<>(tensors));
    }

    /** Runs a line in which {@code ~} stands for the test's folder. */
    private InProcessCommandLine.Outcome tensite(String line) {
        return commandLine.run(Stream.of(line.split(" "))
                .map(word -> word.replace("~", folder.toString()))
                .toArray(String[]::new));
    }

    private JsonObject json(String line) {
        return JsonParser.parseString(tensite(line + " --json").out()).getAsJsonObject();
    }

    @Test
    void explainNamesTheRemedyThatProfileThenApplies() {
        // A device that costs nothing, so that it wins on any machine.
        String call = " ~/add.onnx --inputs ~/ok.npz --set profile_dir=~/profiles"
                + " --set modeled=launch_us=0,transfer_gbps=1e6,gflops=1e6";
        try {
            assertThat(tensite("explain" + call).out()).contains("NON_PHYSICAL", "accept_non_physical=on");
            assertThat(tensite("explain --set accept_non_physical=on" + call).out())
                    .contains("ABSENT", "tensite profile");
            assertThat(folder.resolve("profiles")).doesNotExist();

            InProcessCommandLine.Outcome profile = tensite("profile --seconds 0.5" + call);
            assertThat(profile.err()).contains("100%");
            assertThat(profile.out()).contains("matmul", "program", "modeled (times are not physical) is stored in");
            JsonObject choice =
                    json("explain" + call).getAsJsonArray("programs").get(0).getAsJsonObject();
            assertThat(choice.get("site").getAsString()).isEqualTo("modeled");
            assertThat(tensite("run" + call).out()).containsPattern("site +modeled");
        } finally {
            tensite("sites --set modeled=off --set accept_non_physical=off --set profile_dir=");
        }
    }

    private void writeCase(String name, byte[] model, float... sums) throws IOException {
        Files.write(Files.createDirectories(folder.resolve(name)).resolve("model.onnx"), model);
        for (int i = 0; i < sums.length; i++) {
            Path set = Files.createDirectory(folder.resolve(name).resolve("test_data_set_" + i));
            Files.write(
                    set.resolve("input_0.pb"),
                    Models.proto(Models.row(1)).build().toByteArray());
            Files.write(
                    set.resolve("input_1.pb"),
                    Models.proto(Models.row(2)).build().toByteArray());
            Files.write(
                    set.resolve("output_0.pb"),
                    Models.proto(Models.row(sums[i])).build().toByteArray());
        }
    }

    @Test
    void runConvertsWithANoticeAndWritesItsOutputs() {
        InProcessCommandLine.Outcome run =
                tensite("run ~/add.onnx --input a=~/ok.npz --input b=~/doubles.npy --output ~/out.npz");
        assertThat(run.status()).as(run.err()).isZero();
        assertThat(run.out()).contains("sum: float32[1,2]", "2, 4").containsPattern("site +cpu");
        assertThat(run.err()).contains("\"b\" was converted from float64 to float32");
        assertThat(TensorFiles.read(folder.resolve("out.npz"))).containsEntry("sum", Models.row(2, 4));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ~/add.onnx --inputs ~/missing.npz             | "b"
            ~/add.onnx --inputs ~/misnamed.npz            | bee
            ~/add.onnx --inputs ~/type.npz                | "b" is int64[1,2]
            ~/add.onnx --inputs ~/rank.npz                | "b" is float32[1,1,2]
            ~/add.onnx --inputs ~/none.npz                | none.npz
            ~/add.onnx --inputs ~/doubles.npy             | --input NAME=FILE
            ~/add.onnx --input a                          | NAME=FILE
            ~/cut.onnx --inputs ~/ok.npz                  | truncated
            ~/none.onnx --inputs ~/ok.npz                 | does not exist
            ~/odd.onnx --inputs ~/ok.npz                  | Frobnicate
            ~/odd.onnx --inputs ~/ok.npz                  | Clear
            ~/add.onnx --inputs ~/ok.npz --site npu       | no site "npu"
            ~/add.onnx --inputs ~/ok.npz --threads -1     | threads
            ~/add.onnx --inputs ~/ok.npz --set colour=red | colour
            ~/add.onnx --inputs ~/ok.npz --bundle ~/x.jar | x.jar
            """)
    void badInputGivesOneLineAndLeavesTheOutputFileAlone(String arguments, String cause) throws IOException {
        Path output = Files.writeString(folder.resolve("out.npz"), "precious");
        List<Path> files = Checkout.list(folder);
        InProcessCommandLine.Outcome run = tensite("run " + arguments + " --output ~/out.npz");
        assertThat(run.status()).as(run.err()).isEqualTo(2);
        assertThat(run.out()).isEmpty();
        assertThat(run.err()).hasLineCount(1).contains(cause).doesNotContain("\u001b", "Exception");
        assertThat(output).hasContent("precious");
        assertThat(Checkout.list(folder)).isEqualTo(files);
    }

    @ParameterizedTest
    @ValueSource(strings = {"out.txt", "nowhere/out.npz"})
    void aBadOutputFileIsRefusedBeforeTheInputsAreRead(String output) {
        InProcessCommandLine.Outcome run = tensite("run ~/add.onnx --inputs ~/none.npz --output ~/" + output);
        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains(output);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "rnu",
                "run",
                "--verbose",
                "sites --colour",
                "profile --seconds 0",
                "profile --inputs ~/ok.npz",
                "explain ~/add.onnx",
                "check",
                "check ~",
                "check ~/none",
                "bench ~/add.onnx --seconds NaN"
            })
    void badUsageGoesToStandardError(String line) {
        InProcessCommandLine.Outcome outcome = tensite(line);
        assertThat(outcome.status()).isEqualTo(2);
        assertThat(outcome.out()).isEmpty();
        assertThat(outcome.err()).startsWith("tensite: ");
    }

    @Test
    void onlyVerboseShowsAStackTrace() {
        assertThat(tensite("inspect ~/cut.onnx").err()).doesNotContain("at dev.tensite");
        assertThat(tensite("inspect ~/cut.onnx --verbose").err()).contains("at dev.tensite");
    }

    @Test
    void checkGivesEveryCaseOneLine() throws IOException {
        writeCase("altered", Models.add(), 3, 3.01f);
        writeCase("broken", new byte[] {1, 2, 3}, 3);
        writeCase("deep/good", Models.add(), 3, 3);
        writeCase("empty", Models.add());
        writeCase("odd", Models.unsupported(), 3);
        InProcessCommandLine.Outcome check = tensite("check ~");
        assertThat(check.status()).isEqualTo(1);
        assertThat(check.out().lines().map(line -> line.replaceFirst(":.*", "")))
                .containsExactly("FAIL altered", "FAIL broken", "PASS deep/good", "FAIL empty", "UNSUPPORTED odd");
        assertThat(check.out()).contains("test_data_set_1", "3 but 3.01 is expected", "Frobnicate");
        assertThat(json("check ~").get("failed").getAsInt()).isEqualTo(3);
        assertThat(tensite("check ~/deep/good")).extracting("status", "out").containsExactly(0, "PASS good\n");
        assertThat(tensite("check ~/odd").status()).isEqualTo(1);
    }

    @Test
    void checkHonoursACasesTolerance() throws IOException {
        writeCase("loose", Models.add(), 3.01f);
        Files.writeString(folder.resolve("loose/data.json"), "{\"atol\": 0.1}");
        assertThat(tensite("check ~/loose").status()).isZero();
    }

    @Test
    void inspectDescribesAModelThatCannotRun() {
        InProcessCommandLine.Outcome inspect = tensite("inspect ~/odd.onnx");
        assertThat(inspect.status()).isZero();
        assertThat(inspect.out())
                .containsSubsequence("float32[rows,columns]", "Unsupported", "Frobnicate")
                .doesNotContain("\u001b");
        assertThat(json("inspect ~/add.onnx").getAsJsonArray("unsupported")).isEmpty();
    }

    @Test
    void benchReportsItsKeysAndWhereTheTimeGoes() {
        JsonObject bench = json("bench ~/add.onnx --inputs ~/ok.npz --seconds 0.05 --by-op");
        assertThat(bench.keySet()).contains("calls", "first_ms", "p50_ms", "p99_ms");
        assertThat(bench.get("site").getAsString()).isEqualTo("cpu");
        assertThat(bench.getAsJsonArray("by_op")).isNotEmpty();
    }

    @Test
    void anAbsentSiteIsListedWithItsCauseAndFailsWhenNamed() throws IOException {
        Files.write(folder.resolve("site.jar"), Bundles.withComponent(AbsentSite.class));
        assertThat(tensite("sites --bundle ~/site.jar").out())
                .containsPattern("cpu +ready")
                .contains("no abacus is plugged in");
        InProcessCommandLine.Outcome run = tensite("run ~/add.onnx --inputs ~/ok.npz --site abacus");
        assertThat(run.status()).isEqualTo(1);
        assertThat(run.err()).contains("no abacus is plugged in");
    }

    @Test
    void selftestCountsCasesAndNamesThoseThatFail() {
        InProcessCommandLine.Outcome right = tensite("selftest --site modeled --set modeled=on --only ^add/");
        InProcessCommandLine.Outcome wrong =
                tensite("selftest --site modeled --set modeled=wrong_numbers=1 --only ^add/");
        InProcessCommandLine.Outcome none = tensite("selftest --site modeled --only abacus");
        tensite("sites --set modeled=off");

        assertThat(right.status()).isZero();
        assertThat(right.out()).matches("modeled, revision .*: [1-9][0-9]* passed, 0 failed, 0 declined\\R");
        assertThat(wrong.status()).isEqualTo(1);
        assertThat(wrong.out()).contains("FAIL add/lengths float32: ");
        assertThat(none.status()).isEqualTo(2);
    }

    @Test
    void helpAndVersionAreResults() {
        assertThat(tensite("--version").out()).startsWith("tensite 1.");
        assertThat(tensite("run --help").out()).contains("--output", "--threads", "--json");
    }
}
