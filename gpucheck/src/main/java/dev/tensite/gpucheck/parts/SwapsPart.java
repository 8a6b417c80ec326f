package dev.tensite.gpucheck.parts;

import dev.tensite.Result;
import dev.tensite.Tensor;
import dev.tensite.admin.Installer;
import dev.tensite.gpucheck.networks.Network;
import dev.tensite.gpucheck.peers.Gpu;
import dev.tensite.gpucheck.peers.Timing;
import dev.tensite.launcher.Tensite;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/** The site's bundle is swapped under traffic. No call may fail or be wrong, and no weights may stay on the device. */
final class SwapsPart {
    private static final int CALLERS = 2;

    private final AtomicBoolean stopped = new AtomicBoolean();
    private final LongAdder calls = new LongAdder();
    private final LongAdder bad = new LongAdder();
    private final Set<Long> generations = ConcurrentHashMap.newKeySet();

    private SwapsPart() {}

    static void run(Stage stage, Findings findings) throws IOException {
        new SwapsPart().swap(stage, findings);
    }

    private void swap(Stage stage, Findings findings) throws IOException {
        int swaps = stage.sized(20, 2);
        Network network = stage.encoder().build();
        var inputs = stage.encoder().inputs(1, 1, stage.length());
        // The conformance part has run the whole table, so each installation gets a sample.
        try (var gpu = new Gpu();
                Tensite runtime =
                        stage.runtime().set("install_cases_percent", "1").start()) {
            Tensor expected = new Call(Call.load(runtime, network, Stage.CPU), inputs).output();
            var call = new Call(Call.load(runtime, network, Stage.CUDA), inputs);
            List<Long> free = new ArrayList<>();
            long start = System.nanoTime();
            try (ExecutorService callers = Executors.newVirtualThreadPerTaskExecutor()) {
                try {
                    IntStream.range(0, CALLERS).forEach(_ -> callers.execute(() -> callUntilStopped(call, expected)));
                    for (int swap = 0; swap < swaps; swap++) {
                        runtime.service(Installer.class).install(Stage.home().resolve("provider.cuda.jar"));
                        check(call, expected);
                        free.add(gpu.freeBytes());
                        findings.figure("free_bytes_after_each_swap", free);
                    }
                } finally {
                    stopped.set(true);
                }
            }
            findings.figure("ms_per_swap", (System.nanoTime() - start) / 1e6 / swaps);
            findings.figure("calls", calls.sum());
            findings.require(bad.sum() == 0, bad.sum() + " calls failed or were wrong; see the log");
            findings.require(generations.size() >= swaps, "only " + generations.size() + " generations answered");
            // The driver allocates in large steps, so less than one copy of the weights is noise. A leak would be many.
            long lost = lostBytes(free);
            findings.require(
                    !stage.physical() || lost < network.onnx().length,
                    lost + " bytes of device memory went between the earlier swaps and the later ones");
        }
    }

    /** A reading may catch two generations that hold weights, or none, so each half of the swaps counts by its median. */
    static long lostBytes(List<Long> free) {
        List<Double> readings = free.stream().map(Long::doubleValue).toList();
        int half = readings.size() / 2;
        return Math.round(
                Timing.median(readings.subList(0, half)) - Timing.median(readings.subList(half, readings.size())));
    }

    private void callUntilStopped(Call call, Tensor expected) {
        while (!stopped.get()) {
            check(call, expected);
            LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
        }
    }

    private void check(Call call, Tensor expected) {
        calls.increment();
        try {
            Result result = call.result();
            generations.add(result.route().legs().getLast().generation());
            if (!Findings.agrees(result.get(0), expected)) {
                throw new IllegalStateException("a wrong result from " + result.route());
            }
        } catch (RuntimeException e) {
            bad.increment();
            System.err.println(e);
        }
    }
}
