package dev.tensite.itest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** A JVM of its own, in a folder. */
record JavaProcess(Path folder, List<String> flags, String main) {
    /** The command line. */
    JavaProcess(Path folder, List<String> flags) {
        this(folder, flags, "dev.tensite.launcher.Main");
    }

    record Outcome(int status, String out, String err) {}

    /** Where the process keeps its temporary files. */
    Path temporaryFolder() {
        return folder.resolve("tmp");
    }

    Process start(String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--sun-misc-unsafe-memory-access=allow",
                "--enable-native-access=ALL-UNNAMED",
                "-Djava.io.tmpdir=" + Files.createDirectories(temporaryFolder()),
                "-Dtensite.demo.folder=" + Checkout.MINILM.model().getParent(),
                "--class-path="
                        + Checkout.classPath().stream()
                                .map(Path::toString)
                                .collect(Collectors.joining(File.pathSeparator))));
        command.addAll(flags);
        command.add(main);
        command.addAll(List.of(arguments));
        ProcessBuilder process = new ProcessBuilder(command);
        // The tests mean the same on a machine that has a GPU.
        process.environment().put("CUDA_VISIBLE_DEVICES", "");
        return process.directory(folder.toFile())
                .redirectOutput(folder.resolve("out.txt").toFile())
                .redirectError(folder.resolve("err.txt").toFile())
                .start();
    }

    Outcome run(String... arguments) throws IOException, InterruptedException {
        Process process = start(arguments);
        try {
            assertThat(process.waitFor(Duration.ofMinutes(3)))
                    .as("the process has ended")
                    .isTrue();
        } finally {
            process.destroyForcibly();
        }
        return new Outcome(
                process.exitValue(),
                Files.readString(folder.resolve("out.txt")),
                Files.readString(folder.resolve("err.txt")));
    }
}
