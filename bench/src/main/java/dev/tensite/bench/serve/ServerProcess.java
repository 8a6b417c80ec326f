package dev.tensite.bench.serve;

import dev.tensite.TensiteException;
import dev.tensite.bench.MiniLm;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The checkout's {@code ./tensite serve} on a free port of loopback, with MiniLM and a temporary folder of its own. */
final class ServerProcess implements AutoCloseable {
    private static final Pattern LIVE_HEAP = Pattern.compile("Total +\\d+ +(\\d+)");
    private static final Pattern RESIDENT = Pattern.compile("VmRSS:\\s+(\\d+) kB");
    private static final Pattern THREADS = Pattern.compile("Threads:\\s+(\\d+)");

    private final Path checkout = Path.of(System.getProperty("tensite.checkout", "."));
    private final MiniLm minilm = new MiniLm(checkout);
    private final Path folder = Files.createTempDirectory("tensite-serve");
    private final Process process;
    private final URI address;

    /** What the process holds, in MiB. The heap is what survives a full collection. */
    record Memory(long heap, long resident, long threads) {}

    ServerProcess(String... options) throws IOException {
        Files.createDirectories(folder.resolve("models"));
        Files.createDirectories(folder.resolve("deploy"));
        copyMiniLm();
        ProcessBuilder builder = tensite("serve", "--models", "models", "--port", "0", "--deploy", "deploy");
        builder.command().addAll(List.of(options));
        builder.environment().merge("JAVA_OPTS", "-Xmx512m", (given, usual) -> usual + " " + given);
        process = builder.start();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroy));
        BufferedReader out = process.inputReader(StandardCharsets.UTF_8);
        String line = out.readLine();
        if (line == null) {
            throw new TensiteException("the server did not start; the cause is above");
        }
        address = URI.create(line.substring(line.lastIndexOf(' ') + 1));
    }

    URI address() {
        return address;
    }

    MiniLm minilm() {
        return minilm;
    }

    Path modelFile(String name) {
        return folder.resolve("models").resolve(name + ".onnx");
    }

    /** Writes the file in place, as {@code cp} does, so that it is incomplete for a while. */
    void copyMiniLm() throws IOException {
        try (OutputStream target = Files.newOutputStream(modelFile("minilm"))) {
            Files.copy(minilm.model(), target);
        }
    }

    void deployCpuSite() throws IOException {
        try (Stream<Path> jars = Files.list(checkout.resolve("launcher/target/export/tensite"))) {
            Path jar = jars.filter(file -> file.getFileName().toString().startsWith("provider.cpu"))
                    .findAny()
                    .orElseThrow();
            Files.copy(jar, folder.resolve("deploy/provider.cpu.jar"), StandardCopyOption.REPLACE_EXISTING);
        }
    }

    /** Runs commands in the shell of a server that was started with {@code --control control}. */
    void shell(String commands) throws IOException, InterruptedException {
        output(tensite("shell", "--connect", "control", "-c", commands));
    }

    /** Needs Linux. */
    Memory memory() throws IOException, InterruptedException {
        String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
        String histogram = output(new ProcessBuilder(jcmd, Long.toString(process.pid()), "GC.class_histogram"));
        String status = Files.readString(Path.of("/proc", Long.toString(process.pid()), "status"));
        return new Memory(number(LIVE_HEAP, histogram) >> 20, number(RESIDENT, status) >> 10, number(THREADS, status));
    }

    private static long number(Pattern pattern, String text) {
        Matcher found = pattern.matcher(text);
        if (!found.find()) {
            throw new TensiteException("the server's memory cannot be read: nothing matches " + pattern);
        }
        return Long.parseLong(found.group(1));
    }

    private ProcessBuilder tensite(String... arguments) {
        List<String> command = new ArrayList<>(
                List.of(checkout.resolve("tensite").toAbsolutePath().toString()));
        command.addAll(List.of(arguments));
        return new ProcessBuilder(command).directory(folder.toFile()).redirectError(ProcessBuilder.Redirect.INHERIT);
    }

    private static String output(ProcessBuilder command) throws IOException, InterruptedException {
        Process child = command.start();
        String output = new String(child.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        if (child.waitFor() != 0) {
            throw new TensiteException(command.command() + " failed: " + output);
        }
        return output;
    }

    @Override
    public void close() throws IOException {
        process.destroy();
        process.onExit().join();
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.toList().reversed()) {
                Files.delete(file);
            }
        }
    }
}
