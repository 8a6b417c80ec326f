package dev.tensite.itest.install;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensite.itest.Models;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Runs commands with an empty home, an empty temporary folder, and a working folder that holds only a model. */
record Sandbox(Path folder) {
    static final String MODEL = "add.onnx";

    record Outcome(int status, String out, String err) {}

    static Sandbox in(Path folder) throws IOException {
        Files.createDirectories(folder.resolve("home"));
        Files.createDirectories(folder.resolve("tmp"));
        Files.write(Files.createDirectories(folder.resolve("work")).resolve(MODEL), Models.add());
        return new Sandbox(folder);
    }

    /** Runs Java with the documented flags. */
    Outcome java(String... arguments) throws IOException, InterruptedException {
        Stream<String> java = Stream.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--add-modules=jdk.incubator.vector",
                "--sun-misc-unsafe-memory-access=allow",
                "--enable-native-access=ALL-UNNAMED");
        return run(Stream.concat(java, Stream.of(arguments)).toArray(String[]::new));
    }

    Outcome run(String... command) throws IOException, InterruptedException {
        Path out = folder.resolve("out.txt");
        Path err = folder.resolve("err.txt");
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.resolve("work").toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile());
        Map<String, String> environment = builder.environment();
        environment.keySet().removeAll(List.of("XDG_CACHE_HOME", "JAVA_OPTS"));
        environment.put("HOME", folder.resolve("home").toString());
        environment.put("JAVA_HOME", System.getProperty("java.home"));
        environment.put(
                "JDK_JAVA_OPTIONS",
                "'-Duser.home=" + folder.resolve("home") + "' '-Djava.io.tmpdir=" + folder.resolve("tmp") + "'");
        Process process = builder.start();
        try {
            assertThat(process.waitFor(Duration.ofMinutes(3)))
                    .as("the process has ended")
                    .isTrue();
        } finally {
            process.destroyForcibly();
        }
        Outcome outcome = new Outcome(process.exitValue(), Files.readString(out), Files.readString(err));
        assertThat(outcome.status()).as(outcome.toString()).isZero();
        return outcome;
    }

    void assertNothingIsLeft() {
        assertThat(folder.resolve("home")).isEmptyDirectory();
        assertThat(folder.resolve("tmp")).isEmptyDirectory();
        assertThat(folder.resolve("work").toFile().list()).containsExactly(MODEL);
    }
}
