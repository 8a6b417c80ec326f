package dev.tensite.bench;

import com.sun.management.ThreadMXBean;
import dev.tensite.Model;
import dev.tensite.Tensor;
import dev.tensite.commands.call.Latencies;
import dev.tensite.formats.tensor.TensorFiles;
import dev.tensite.launcher.Tensite;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What MiniLM costs apart from its warm time. */
record CostTable(Path checkout, MiniLm minilm) {
    private static final int PROCESSES = 5;
    private static final Duration WARM_UP = Duration.ofSeconds(4);

    void print(PrintStream out, List<Integer> threadCounts) throws IOException, InterruptedException {
        out.print(Markdown.header("MiniLM", "Threads", "Figure"));
        Path shortInputs = inputFile(16);
        Path longInputs = inputFile(128);
        for (int threads : threadCounts) {
            try (Tensite runtime = start(threads);
                    Model model = warmed(runtime)) {
                Map<String, Tensor> inputs = MiniLm.inputs(1, 128);
                out.print(Markdown.row(
                        "Allocated by a warm 1x128 call, beyond its outputs",
                        threads,
                        allocatedBeyondOutputs(model, inputs) + " bytes"));
                out.print(Markdown.row(
                        "Extra time for a new sequence length, median",
                        threads,
                        Markdown.millis(newShapeCost(model, 1)) + " ms"));
            }
            try (Tensite runtime = start(threads);
                    Model model = warmed(runtime)) {
                out.print(Markdown.row(
                        "Extra time for a new shape that was not prepared ahead, median",
                        threads,
                        Markdown.millis(newShapeCost(model, 2)) + " ms"));
            }
            Rounds.awaitQuiet();
            Latencies processes = new Latencies();
            for (int i = 0; i < PROCESSES; i++) {
                processes.add(tensite("run", shortInputs, threads).nanos());
            }
            out.print(Markdown.row(
                    "`tensite run` on 1x16, whole process, median",
                    threads,
                    Markdown.millis(processes.quantile(0.5)) + " ms"));
            long peak = tensite("bench", longInputs, threads).peakResidentBytes();
            out.print(Markdown.row(
                    "`tensite bench` on 1x128, peak resident memory",
                    threads,
                    peak == 0 ? "needs Linux" : peak / 1_000_000 + " MB"));
        }
    }

    private static Tensite start(int threads) {
        return Tensite.builder().set("threads", Integer.toString(threads)).start();
    }

    private Model warmed(Tensite runtime) throws InterruptedException {
        Model model = runtime.load(minilm.model());
        Map<String, Tensor> inputs = MiniLm.inputs(1, 128);
        model.run(inputs);
        new Latencies().measure(() -> model.run(inputs), WARM_UP);
        // Background work that follows a model's first call must be over, since all threads are counted.
        Rounds.awaitQuiet();
        return model;
    }

    private static long allocatedBeyondOutputs(Model model, Map<String, Tensor> inputs) {
        ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
        long outputs = model.run(inputs).asMap().values().stream()
                .mapToLong(output -> output.type().byteSize())
                .sum();
        Latencies calls = new Latencies();
        long before = threads.getTotalThreadAllocatedBytes();
        calls.measure(() -> model.run(inputs), Duration.ofSeconds(1));
        return (threads.getTotalThreadAllocatedBytes() - before) / calls.count() - outputs;
    }

    /**
     * A shape's first call less its second, over lengths that the model has not seen. Batch sizes up to the given one take
     * turns; with more than one, the runtime cannot guess which shapes will come.
     */
    private static long newShapeCost(Model model, int batches) {
        Latencies extra = new Latencies();
        for (int length = 8; length < 128; length++) {
            Map<String, Tensor> inputs = MiniLm.inputs(1 + length % batches, length);
            long start = System.nanoTime();
            model.run(inputs);
            long between = System.nanoTime();
            model.run(inputs);
            extra.add((between - start) - (System.nanoTime() - between));
        }
        return extra.quantile(0.5);
    }

    private Path inputFile(int length) {
        Path file = checkout.resolve("bench/target/minilm-1x" + length + ".npz");
        TensorFiles.write(file, new TreeMap<>(MiniLm.inputs(1, length)));
        return file;
    }

    private ProcessCost tensite(String command, Path inputs, int threads) throws IOException, InterruptedException {
        return ProcessCost.of(List.of(
                checkout.resolve("tensite").toString(),
                command,
                minilm.model().toString(),
                "--inputs=" + inputs,
                "--threads=" + threads));
    }
}
