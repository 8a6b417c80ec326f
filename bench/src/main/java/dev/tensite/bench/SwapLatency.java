package dev.tensite.bench;

import dev.tensite.LoadOptions;
import dev.tensite.Model;
import dev.tensite.Result;
import dev.tensite.Tensor;
import dev.tensite.TensorType;
import dev.tensite.admin.Installation;
import dev.tensite.admin.Installer;
import dev.tensite.launcher.Tensite;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Times every call of MiniLM from one thread while the CPU site is swapped. */
@Command(
        name = "swap-latency",
        sortOptions = false,
        description = "Times MiniLM's calls while the CPU site is swapped.")
final class SwapLatency implements Callable<Integer> {
    private static final Duration USUAL = Duration.ofSeconds(2);
    private static final double LIMIT = 5;

    @Option(names = "--count", paramLabel = "N", description = "How many swaps (default: 3).")
    int count = 3;

    @Option(names = "--length", paramLabel = "N", description = "Tokens in a call (default: 128).")
    int length = 128;

    @Option(names = "--threads", paramLabel = "N", description = "The threads to compute on (default: 1).")
    int threads = 1;

    @Override
    public Integer call() throws InterruptedException {
        MiniLm minilm = new MiniLm(Path.of(System.getProperty("tensite.checkout", ".")));
        Map<String, Tensor> inputs = MiniLm.inputs(1, length);
        Map<String, TensorType> types = new HashMap<>();
        inputs.forEach((name, tensor) -> types.put(name, tensor.type()));
        System.out.println(Hardware.describe() + "\n");
        System.out.print(
                Markdown.header("Swap", "Seconds", "Calls", "Usual ms", "Slowest ms", "Ratio", "First on the new ms"));
        try (Tensite runtime = Tensite.builder().set("threads", "" + threads).start();
                Model model = runtime.load(
                        minilm.model(), LoadOptions.builder().warm(types).build())) {
            callUntil(after(USUAL), () -> model.run(inputs));
            boolean within = true;
            for (int swap = 1; swap <= count; swap++) {
                within &= measure(swap, runtime.service(Installer.class), () -> model.run(inputs));
            }
            return within ? 0 : 1;
        }
    }

    private static boolean measure(int swap, Installer installer, Supplier<Result> call) {
        long before = medianOf(callUntil(after(USUAL), call));
        long start = System.nanoTime();
        CompletableFuture<Installation> installed =
                CompletableFuture.supplyAsync(() -> installer.install(SwapEndurance.jarOf("cpu")));
        List<Timed> calls = callUntil(installed::isDone, call);
        long generation = installed.join().sites().getFirst().status().generation();
        long seconds = Duration.ofNanos(System.nanoTime() - start).toSeconds();
        List<Timed> aftermath = callUntil(after(USUAL), call);
        calls.addAll(aftermath);

        // The lower of the two, so that a slow spell cannot flatter the ratio.
        long median = Math.min(before, medianOf(aftermath));
        long slowest = nanosOf(calls)[calls.size() - 1];
        Timed first = calls.stream()
                .filter(timed -> timed.generation() == generation)
                .findFirst()
                .orElseThrow();
        double ratio = (double) slowest / median;
        System.out.print(Markdown.row(
                swap,
                seconds,
                calls.size(),
                Markdown.millis(median),
                Markdown.millis(slowest),
                String.format(Locale.ROOT, "%.1f", ratio),
                Markdown.millis(first.nanos())));
        return ratio <= LIMIT;
    }

    private record Timed(long nanos, long generation) {}

    private static List<Timed> callUntil(BooleanSupplier done, Supplier<Result> call) {
        List<Timed> calls = new ArrayList<>();
        do {
            long start = System.nanoTime();
            Result result = call.get();
            calls.add(new Timed(
                    System.nanoTime() - start, result.route().legs().getLast().generation()));
        } while (!done.getAsBoolean());
        return calls;
    }

    private static BooleanSupplier after(Duration duration) {
        long end = System.nanoTime() + duration.toNanos();
        return () -> System.nanoTime() - end >= 0;
    }

    private static long medianOf(List<Timed> calls) {
        return nanosOf(calls)[calls.size() / 2];
    }

    /** In rising order. */
    private static long[] nanosOf(List<Timed> calls) {
        return calls.stream().mapToLong(Timed::nanos).sorted().toArray();
    }
}
