package dev.tensite.itest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensite.LoadOptions;
import dev.tensite.Model;
import dev.tensite.Result;
import dev.tensite.Tensor;
import dev.tensite.TensorType;
import dev.tensite.bench.MiniLm;
import dev.tensite.bench.Peer;
import dev.tensite.emulator.Counters;
import dev.tensite.launcher.Tensite;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The real model, through the emulator. */
class CudaMiniLmTest extends OnEmulatedGpu {
    @Test
    void aWarmCallIsOneGraphOfAtMostSixtyKernelsAndAgreesWithOnnxRuntime() {
        Map<String, Tensor> inputs = MiniLm.inputs(1, 16);
        Map<String, TensorType> types = new HashMap<>();
        inputs.forEach((name, tensor) -> types.put(name, tensor.type()));
        LoadOptions options = LoadOptions.builder().site("cuda").warm(types).build();
        // While the site prepares, one call warms a shape, and each takes the emulator many seconds.
        try (Tensite runtime = runtime()
                        .set("cuda_graphs", "prepare")
                        .set("device_deadline_ms", "600000")
                        .start();
                Model model = runtime.load(Checkout.MINILM.model(), options);
                Peer peer = new Peer(Checkout.MINILM.model(), 1);
                Peer.Call theirs = peer.bind(inputs)) {
            Counters cold = gpu.counters();

            Result result = model.run(inputs);

            Counters warm = gpu.counters().minus(cold);
            assertThat(result.route().site()).isEqualTo("cuda");
            assertThat(theirs.difference(result, MiniLm.TOLERANCE)).isEmpty();
            assertThat(warm.kernels()).isBetween(1L, 60L);
            assertThat(warm.graphLaunches()).isOne();
            assertThat(warm.synchronisations()).isOne();
            assertThat(List.of(warm.launches(), warm.allocations(), warm.moduleLoads(), warm.captures()))
                    .containsOnly(0L);
            long inputBytes =
                    types.values().stream().mapToLong(TensorType::byteSize).sum();
            // Only the 16 bytes that report a bad index go up with the inputs.
            assertThat(warm.bytesUploaded()).isEqualTo(inputBytes + 16);
        }
    }
}
