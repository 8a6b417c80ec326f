package dev.tensite.bench;

import dev.tensite.LoadOptions;
import dev.tensite.Model;
import dev.tensite.Result;
import dev.tensite.Tensor;
import dev.tensite.TensorType;
import dev.tensite.admin.Installer;
import dev.tensite.launcher.Tensite;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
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

    @Option(
            names = "--settled",
            description = "Makes one full collection before the first swap, which tenures what start-up left, as in a"
                    + " service that has run for some minutes.")
    boolean settled;

    @Option(names = "--control", description = "Ends with a stretch of the same length without a swap.")
    boolean control;

    @Override
    public Integer call() throws InterruptedException {
        MiniLm minilm = new MiniLm(Path.of(System.getProperty("tensite.checkout", ".")));
        Map<String, Tensor> inputs = MiniLm.inputs(1, length);
        Map<String, TensorType> types = new HashMap<>();
        inputs.forEach((name, tensor) -> types.put(name, tensor.type()));
        System.out.println(Hardware.describe() + "\n");
        System.out.print(Markdown.header(
                "Swap",
                "Seconds",
                "Calls",
                "Usual ms",
                "Slowest ms",
                "Of it collecting",
                "Ratio",
                "Calls over the limit",
                "First on the new ms"));
        try (Tensite runtime = Tensite.builder().set("threads", "" + threads).start();
                Model model = runtime.load(
                        minilm.model(), LoadOptions.builder().warm(types).build())) {
            callUntil(after(USUAL), () -> model.run(inputs));
            if (settled) {
                ManagementFactory.getMemoryMXBean().gc();
            }
            Supplier<Result> call = () -> model.run(inputs);
            Installer installer = runtime.service(Installer.class);
            boolean within = true;
            long start = System.nanoTime();
            for (int swap = 1; swap <= count; swap++) {
                within &= measure("" + swap, () -> installer.install(SwapEndurance.jarOf("cpu")), call);
            }
            if (control) {
                long nanos = (System.nanoTime() - start) / Math.max(1, count) - 2 * USUAL.toNanos();
                measure("none", () -> LockSupport.parkNanos(nanos), call);
            }
            return within ? 0 : 1;
        }
    }

    private static boolean measure(String name, Runnable change, Supplier<Result> call) {
        long before = medianOf(callUntil(after(USUAL), call));
        long start = System.nanoTime();
        CompletableFuture<Void> changed = CompletableFuture.runAsync(change);
        List<Timed> calls = callUntil(changed::isDone, call);
        changed.join();
        long seconds = Duration.ofNanos(System.nanoTime() - start).toSeconds();
        List<Timed> aftermath = callUntil(after(USUAL), call);
        calls.addAll(aftermath);

        // The lower of the two, so that a slow spell cannot flatter the ratio.
        long median = Math.min(before, medianOf(aftermath));
        Timed slowest = Collections.max(calls, Comparator.comparingLong(Timed::nanos));
        Timed first = calls.stream()
                .filter(timed -> timed.generation() == aftermath.getLast().generation())
                .findFirst()
                .orElseThrow();
        double ratio = (double) slowest.nanos() / median;
        System.out.print(Markdown.row(
                name,
                seconds,
                calls.size(),
                Markdown.millis(median),
                Markdown.millis(slowest.nanos()),
                slowest.collectingMillis(),
                String.format(Locale.ROOT, "%.1f", ratio),
                calls.stream().filter(timed -> timed.nanos() > LIMIT * median).count(),
                Markdown.millis(first.nanos())));
        return ratio <= LIMIT;
    }

    private record Timed(long nanos, long collectingMillis, long generation) {}

    private static List<Timed> callUntil(BooleanSupplier done, Supplier<Result> call) {
        List<Timed> calls = new ArrayList<>();
        do {
            long collected = collectingMillis();
            long start = System.nanoTime();
            Result result = call.get();
            calls.add(new Timed(
                    System.nanoTime() - start,
                    collectingMillis() - collected,
                    result.route().legs().getLast().generation()));
        } while (!done.getAsBoolean());
        return calls;
    }

    /** A concurrent collector reports its cycles too, which stop nothing. */
    private static long collectingMillis() {
        return ManagementFactory.getGarbageCollectorMXBeans().stream()
                .filter(collector -> !collector.getName().endsWith("Cycles"))
                .mapToLong(GarbageCollectorMXBean::getCollectionTime)
                .sum();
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
