package dev.tensite.gpucheck.parts;

import dev.tensite.admin.ProfileOptions;
import dev.tensite.gpucheck.networks.Encoder;
import dev.tensite.gpucheck.networks.Network;
import dev.tensite.gpucheck.peers.PyTorch;
import dev.tensite.launcher.Tensite;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What a part runs in.
 *
 * @param folder its own, which is removed afterwards
 * @param physical false for an emulated device, which gets small sizes
 */
public record Stage(Path folder, boolean physical, String python) {
    static final String CUDA = "cuda";
    static final String CPU = "cpu";
    static final String AUTO = "auto";
    static final ProfileOptions PROFILE = ProfileOptions.defaults().withTimePerSite(Duration.ofSeconds(3));

    /** The unpacked archive. */
    public static Path home() {
        return Path.of(Objects.requireNonNull(
                System.getProperty("tensite.gpucheck.home"), "start the check with its run script"));
    }

    public ProcessBuilder process(Part part) {
        return java(Part.class.getName(), List.of(part.name(), folder.toString(), Boolean.toString(physical), python));
    }

    /** Tensite's command line, printing JSON to a file. */
    Process command(Path output, String... arguments) throws IOException {
        return java(
                        "dev.tensite.launcher.Main",
                        Stream.concat(Stream.of(arguments), Stream.of("--json")).toList())
                .redirectOutput(output.toFile())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
    }

    /** A runtime that neither reads nor writes the user's profiles. */
    Tensite.Builder runtime() {
        return Tensite.builder()
                .set("profile_dir", folder.resolve("profiles").toString())
                .set("accept_non_physical", "on");
    }

    /** In a rehearsal it computes on the CPU, which still shows that it gives the same results. */
    PyTorch pyTorch(Network network, String... kind) throws IOException {
        // The peer starts in the part's folder, where a relative path would mean something else.
        String program = python.contains("/") ? Path.of(python).toAbsolutePath().toString() : python;
        var command = new ArrayList<>(List.of(program, home().resolve("peer.py").toString(), physical ? CUDA : CPU));
        command.addAll(List.of(kind));
        return new PyTorch(command, folder, network.weights());
    }

    <T> T sized(T full, T small) {
        return physical ? full : small;
    }

    Encoder encoder() {
        return sized(Encoder.MINILM, Encoder.SMALL);
    }

    /** The tokens of a sentence. */
    int length() {
        return sized(128, 8);
    }

    /** The time for which one side repeats its call before the other's turn. */
    Duration round() {
        return Duration.ofMillis(sized(200, 1));
    }

    private ProcessBuilder java(String mainClass, List<String> arguments) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.addAll(List.of("-Djava.io.tmpdir=" + folder, "-cp", System.getProperty("java.class.path"), mainClass));
        command.addAll(arguments);
        var builder = new ProcessBuilder(command);
        // What these held is among this JVM's arguments already.
        builder.environment().keySet().removeAll(Set.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS"));
        return builder;
    }
}
