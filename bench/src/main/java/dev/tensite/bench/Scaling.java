package dev.tensite.bench;

import dev.tensite.Model;
import dev.tensite.Tensor;
import dev.tensite.TensorRuntime;
import dev.tensite.commands.call.Latencies;
import dev.tensite.formats.tensor.TensorFiles;
import dev.tensite.launcher.Tensite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

/** Time and memory of three kinds of work, each at its usual size and at ten times that. */
@Command(name = "scaling", description = "Measures time and memory at the usual size and at ten times that.")
final class Scaling implements Callable<Integer> {
    private static final Duration TIMED = Duration.ofSeconds(1);

    private final Path checkout = Path.of(System.getProperty("tensite.checkout", "."));

    private record Work(String name, Path model, Map<String, Tensor> inputs) {}

    @Override
    public Integer call() throws IOException, InterruptedException {
        System.out.println(Hardware.describe() + "\n");
        System.out.print(Markdown.header("Work", "Load and first call, ms", "Warm call, ms", "Peak memory, MB"));
        Path folder = Files.createDirectories(checkout.resolve("bench/target/scaling"));
        try (Tensite runtime = Tensite.builder().start()) {
            for (List<Work> sizes : List.of(
                    List.of(graph(folder, 600), graph(folder, 6000)),
                    List.of(minilm(16), minilm(160)),
                    List.of(lstm(folder, 1000), lstm(folder, 10_000)))) {
                warmUp(runtime, sizes.getFirst());
                for (Work work : sizes) {
                    System.out.print(row(runtime, work, folder.resolve("inputs.npz")));
                }
            }
        }
        return 0;
    }

    private static Work graph(Path folder, int nodes) throws IOException {
        Path file = Files.write(folder.resolve(nodes + "-nodes.onnx"), MadeModels.residual(nodes));
        return new Work("Graph of " + nodes + " nodes", file, MadeModels.inputs(32));
    }

    private static Work lstm(Path folder, int steps) throws IOException {
        Path file = Files.write(folder.resolve("lstm.onnx"), MadeModels.lstm());
        return new Work("LSTM of " + steps + " steps", file, MadeModels.inputs(steps, 1));
    }

    private Work minilm(int batch) {
        return new Work("MiniLM at " + batch + "x128", new MiniLm(checkout).model(), MiniLm.inputs(batch, 128));
    }

    /** The JVM's own warm-up would otherwise be charged to the smaller size, and flatter the growth. */
    private static void warmUp(TensorRuntime runtime, Work work) throws InterruptedException {
        new Latencies()
                .measure(
                        () -> {
                            try (Model model = runtime.load(work.model())) {
                                model.run(work.inputs());
                            }
                        },
                        TIMED.multipliedBy(2));
        Rounds.awaitQuiet();
    }

    private String row(TensorRuntime runtime, Work work, Path inputFile) throws IOException, InterruptedException {
        long first;
        Latencies warm = new Latencies();
        long start = System.nanoTime();
        try (Model model = runtime.load(work.model())) {
            model.run(work.inputs());
            first = System.nanoTime() - start;
            // Background work that follows a first call would otherwise take a processor from the longest calls.
            new Latencies().measure(() -> model.run(work.inputs()), TIMED.multipliedBy(2));
            Rounds.awaitQuiet();
            warm.measure(() -> model.run(work.inputs()), TIMED);
        }
        TensorFiles.write(inputFile, new TreeMap<>(work.inputs()));
        long peak = ProcessCost.of(List.of(
                        checkout.resolve("tensite").toString(),
                        "run",
                        work.model().toString(),
                        "--inputs=" + inputFile))
                .peakResidentBytes();
        return Markdown.row(
                work.name(),
                Markdown.millis(first),
                Markdown.millis(warm.quantile(0.5)),
                peak == 0 ? "needs Linux" : peak / 1_000_000);
    }
}
