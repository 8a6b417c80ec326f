package dev.tensite.itest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensite.itest.JavaProcess.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The command line's process, whose class path has the CUDA site. */
@EnabledOnOs(value = OS.LINUX, architectures = "amd64")
class CudaCommandLineTest {
    private static final String VECTORS = "--add-modules=jdk.incubator.vector";
    private static final String RUN = "run product.onnx --input a=a.pb";

    @TempDir
    Path folder;

    @BeforeEach
    void writeFiles() throws IOException {
        Files.write(folder.resolve("product.onnx"), Models.product(4));
        Files.write(
                folder.resolve("a.pb"), Models.proto(Models.ones(1, 4)).build().toByteArray());
    }

    /** Standard error, less the JVM's notice about the vector module. */
    private static List<String> messages(Outcome outcome) {
        return outcome.err()
                .lines()
                .filter(line -> !line.contains("incubator modules"))
                .toList();
    }

    @Test
    void withoutAGpuSitesAndAutoGiveTheCauseAndTheNamedSiteFailsWithIt() throws Exception {
        Outcome outcome = new JavaProcess(folder, List.of(VECTORS))
                .run("shell", "-c", "sites; " + RUN + "; " + RUN + " --site cuda");

        assertThat(outcome.out())
                .containsPattern("cuda +absent")
                .containsPattern("\ncuda: .*NVIDIA driver.*--gpus all")
                .containsPattern("site +cpu\nreason +cuda is absent: .*NVIDIA driver");
        assertThat(messages(outcome)).singleElement().asString().contains("\"cuda\" is absent", "NVIDIA driver");
        assertThat(outcome.status()).isOne();
    }

    @Test
    void theShellSealsAndReportsGraphs() throws Exception {
        Path emulator = Checkout.ROOT.resolve("testkit/emulator/target/emulator.jar");
        String call = "run product --input a=a.pb --site cuda";
        String commands = String.join("; ", "load product.onnx --site cuda", call, "seal cuda", call, "reuse");

        Outcome outcome = new JavaProcess(folder, List.of(VECTORS, "-XX:+UseG1GC", "-javaagent:" + emulator))
                .run("shell", "--set", "cuda_graphs=prepare", "-c", commands);

        assertThat(messages(outcome)).isEmpty();
        assertThat(outcome.out()).containsPattern("cuda +sealed +1 of 256 +1 +1 +0 +0 +1\n$");
        assertThat(outcome.status()).isZero();
    }
}
