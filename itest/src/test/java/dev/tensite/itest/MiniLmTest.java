package dev.tensite.itest;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.tensite.Model;
import dev.tensite.Result;
import dev.tensite.Tensor;
import dev.tensite.bench.MiniLm;
import dev.tensite.bench.Peer;
import dev.tensite.launcher.Tensite;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The real model, through the launcher. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class MiniLmTest {
    private final Tensite runtime = Tensite.builder().set("threads", "2").start();
    private final Model model = runtime.load(Checkout.MINILM.model());

    @AfterAll
    void stop() {
        runtime.close();
    }

    @ParameterizedTest
    @CsvSource({"1, 1", "1, 16", "3, 37", "1, 128"})
    void agreesWithOnnxRuntime(int batch, int length) {
        Map<String, Tensor> inputs = MiniLm.inputs(batch, length);
        try (Peer peer = new Peer(Checkout.MINILM.model(), 1);
                Peer.Call theirs = peer.bind(inputs)) {
            Result ours = model.run(inputs);
            assertThat(ours.route().site()).isEqualTo("cpu");
            assertThat(theirs.difference(ours, MiniLm.TOLERANCE)).isEmpty();
        }
    }

    @Test
    void sixteenThreadsWithMixedShapesGetWhatOneThreadGets() throws Exception {
        List<Map<String, Tensor>> shapes = IntStream.range(0, 8)
                .mapToObj(i -> MiniLm.inputs(1 + i % 3, 5 + 3 * i))
                .toList();
        int threads = 16;
        int callsEach = 4;
        // The threads go first, so that they also race to trace and prepare each shape.
        List<Future<Tensor>> results;
        try (ExecutorService callers = Executors.newFixedThreadPool(threads)) {
            results = IntStream.range(0, threads * callsEach)
                    .mapToObj(call -> callers.submit(
                            () -> model.run(shapes.get(call % shapes.size())).get(0)))
                    .toList();
        }
        List<Tensor> alone =
                shapes.stream().map(inputs -> model.run(inputs).get(0)).toList();
        for (int call = 0; call < results.size(); call++) {
            assertThat(MiniLm.TOLERANCE.difference(results.get(call).get(), alone.get(call % shapes.size())))
                    .isEmpty();
        }
    }

    @Test
    void aWarmCallAllocatesLittleBeyondItsOutputs() {
        ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
        Map<String, Tensor> inputs = MiniLm.inputs(1, 128);
        long outputs = model.run(inputs).asMap().values().stream()
                .mapToLong(output -> output.type().byteSize())
                .sum();
        long allowed = 64 * 1024;
        // Vector code allocates until it is compiled, so this waits for the first call that is within bounds.
        long extra = Long.MAX_VALUE;
        for (int call = 0; call < 500 && extra > allowed; call++) {
            long before = threads.getTotalThreadAllocatedBytes();
            model.run(inputs);
            extra = threads.getTotalThreadAllocatedBytes() - before - outputs;
        }
        assertThat(extra).isLessThanOrEqualTo(allowed);
    }
}
