package dev.tensite.bench.targets;

import com.google.gson.Gson;
import dev.tensite.Model;
import dev.tensite.TensiteException;
import dev.tensite.Tensor;
import dev.tensite.bench.Hardware;
import dev.tensite.bench.Peer;
import dev.tensite.bench.Rounds;
import dev.tensite.formats.tensor.TensorFiles;
import dev.tensite.launcher.Tensite;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The smallest service, as a process of its own: it starts one runtime, calls one model without a pause, rests, and
 * reports. Only the runtime differs between the kinds, and the JVM's flags are those of the benchmark.
 */
record Service(Kind kind, Path model, Path inputs, int threads, Duration busy, Duration idle, Path reportFile) {
    /** Threads may spin for a moment after the last call, and the JIT compiler may have work left. */
    private static final Duration WIND_DOWN = Duration.ofMillis(500);

    enum Kind {
        TENSITE,
        ONNX_RUNTIME,
        ONNX_RUNTIME_READING_OUTPUTS
    }

    /** Call times count from the moment at which the process was asked for. Memory is 0 without {@code /proc}. */
    record Report(Ramp ramp, long peakResidentBytes, long idleCpuNanos) {}

    Report launch() throws IOException, InterruptedException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Service.class.getName()));
        Stream.of(kind, model, inputs, threads, busy, idle, reportFile, Instant.now())
                .map(Object::toString)
                .forEach(command::add);
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        if (process.waitFor() != 0) {
            throw new TensiteException("a service ended with status " + process.exitValue() + ": " + output);
        }
        return new Gson().fromJson(Files.readString(reportFile), Report.class);
    }

    static void main(String[] arguments) throws IOException, InterruptedException {
        Service service = new Service(
                Kind.valueOf(arguments[0]),
                Path.of(arguments[1]),
                Path.of(arguments[2]),
                Integer.parseInt(arguments[3]),
                Duration.parse(arguments[4]),
                Duration.parse(arguments[5]),
                Path.of(arguments[6]));
        Duration age = Duration.between(Instant.parse(arguments[7]), Instant.now());
        Report report = service.run(System.nanoTime() - age.toNanos());
        Files.writeString(service.reportFile(), new Gson().toJson(report));
    }

    private Report run(long origin) throws InterruptedException {
        Map<String, Tensor> tensors = TensorFiles.read(inputs);
        if (kind != Kind.TENSITE) {
            try (Peer peer = new Peer(model, threads);
                    Peer.Call call = peer.bind(tensors)) {
                return serve(kind == Kind.ONNX_RUNTIME ? call : call::runAndRead, origin);
            }
        }
        try (Tensite runtime = Tensite.builder()
                        .set("threads", Integer.toString(threads))
                        .start();
                Model loaded = runtime.load(model)) {
            return serve(() -> loaded.run(tensors), origin);
        }
    }

    private Report serve(Runnable call, long origin) throws InterruptedException {
        List<Ramp.Call> calls = new ArrayList<>();
        do {
            long start = System.nanoTime();
            call.run();
            calls.add(new Ramp.Call(start - origin, System.nanoTime() - start));
        } while (calls.getLast().end() < busy.toNanos());
        long peak = Hardware.peakResidentBytes(ProcessHandle.current());
        return new Report(new Ramp(calls), peak, idle.isZero() ? 0 : idleCpuNanos());
    }

    private long idleCpuNanos() throws InterruptedException {
        Thread.sleep(WIND_DOWN);
        Duration before = Rounds.cpuTime();
        Thread.sleep(idle);
        return Rounds.cpuTime().minus(before).toNanos();
    }
}
