package dev.tensite.itest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensite.ElementType;
import dev.tensite.formats.tensor.TensorFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What only a whole process shows: its streams, its status, its flags and its end. */
class ProcessTest {
    private static final List<String> VECTOR_MODULE = List.of("--add-modules=jdk.incubator.vector");

    @TempDir
    Path folder;

    @BeforeEach
    void writeModel() throws IOException {
        Files.write(folder.resolve("model.onnx"), Models.product(40));
        TensorFiles.write(folder.resolve("a.npy"), new TreeMap<>(Map.of("a", Models.ones(9, 40))));
    }

    @Test
    void demoRanksByMeaningAndLeavesNothingBehind() throws Exception {
        Files.writeString(
                folder.resolve("s.txt"), "\uFEFFStocks fell on Monday.\r\n\r\nA kitten sleeps on the sofa.\r\n");
        JavaProcess java = new JavaProcess(folder, VECTOR_MODULE);
        JavaProcess.Outcome demo = java.run("demo", "a cat takes a nap", "s.txt");
        assertThat(demo.status()).as(demo.err()).isZero();
        assertThat(demo.out()).containsSubsequence("A kitten", "Stocks", "site", "cpu", "reason", "time");
        assertThat(demo.err().lines()).allMatch(line -> line.contains("incubator"));
        assertThat(java.temporaryFolder()).isEmptyDirectory();
    }

    @Test
    void withoutTheVectorModuleItWorksAndNamesTheFlag() throws Exception {
        JavaProcess.Outcome run =
                new JavaProcess(folder, List.of()).run("run", "model.onnx", "--inputs", "a.npy", "--output", "sum.npz");
        assertThat(run.status()).as(run.err()).isZero();
        assertThat(run.out()).containsPattern("site +cpu");
        assertThat(run.err()).containsPattern("--add-modules.jdk.incubator.vector");
        assertThat(TensorFiles.read(folder.resolve("sum.npz")).get("sum").toFloatArray())
                .hasSize(9 * 40)
                .containsOnly(40f);
    }

    @Test
    void aBundleThatFailsToActivateGivesOneLine() throws Exception {
        Files.write(folder.resolve("bad.jar"), Bundles.withComponent(FailingComponent.class));
        JavaProcess.Outcome sites = new JavaProcess(folder, VECTOR_MODULE).run("sites", "--bundle", "bad.jar");
        assertThat(sites.status()).isEqualTo(2);
        assertThat(sites.out()).isEmpty();
        assertThat(sites.err()).contains("bad.jar", "the licence has expired").doesNotContain("\tat ");
    }

    @Test
    void anApplicationThatNeverClosesItsRuntimeEndsAndLeavesNothingBehind() throws Exception {
        Files.writeString(
                folder.resolve("App.java"), "void main() { IO.print(dev.tensite.launcher.Tensite.start().health()); }");
        JavaProcess java = new JavaProcess(folder, VECTOR_MODULE, "App.java");
        assertThat(java.run().out()).isEqualTo("ready");
        assertThat(java.temporaryFolder()).isEmptyDirectory();
    }

    @Test
    void aSignalRemovesTheStorage() throws Exception {
        JavaProcess java = new JavaProcess(folder, VECTOR_MODULE);
        // The notice about converting this file tells us that the command has begun.
        TensorFiles.write(
                folder.resolve("a.npy"),
                new TreeMap<>(Map.of("a", Models.ones(9, 40).cast(ElementType.FLOAT64))));
        Process process = java.start("bench", "model.onnx", "--inputs", "a.npy", "--seconds", "120");
        try {
            while (!Files.readString(folder.resolve("err.txt")).contains("converted")) {
                assertThat(process.waitFor(Duration.ofMillis(50)))
                        .as("the process ended early")
                        .isFalse();
            }
            assertThat(java.temporaryFolder()).isNotEmptyDirectory();
            process.destroy();
            assertThat(process.waitFor(Duration.ofMinutes(1))).isTrue();
        } finally {
            process.destroyForcibly();
        }
        assertThat(java.temporaryFolder()).isEmptyDirectory();
    }
}
