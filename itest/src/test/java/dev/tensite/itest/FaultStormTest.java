package dev.tensite.itest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.tensite.Formula;
import dev.tensite.Model;
import dev.tensite.Result;
import dev.tensite.Tensor;
import dev.tensite.TensorRuntime;
import dev.tensite.admin.Routing;
import dev.tensite.launcher.OpenFramework;
import dev.tensite.modeled.Behaviour;
import dev.tensite.modeled.Fault;
import dev.tensite.modeled.ModeledSite;
import dev.tensite.site.TensorExecutor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.LongAdder;
import java.util.random.RandomGenerator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Every fault at once, in Felix, under concurrent calls. */
class FaultStormTest {
    private static final int THREADS = 8;
    private static final int CALLS = 100_000;
    private static final int CALLS_PER_MODEL = 50;
    private static final int CALLS_PER_CLEARING = 5;
    private static final int WIDTH = 4;

    /** Free of cost, so that the devices win whenever they may. Assembly happens only once for each model. */
    private static final String FAULTY = "launch_us=0,transfer_gbps=1e6,gflops=1e6,assembly_failure=0.1,"
            + "out_of_memory=0.005,launch_error=0.005,hang=0.002,device_loss=0.005,failed_readback=0.005,"
            + "wrong_numbers=0.005,zeroed_row=0.005,seed=";

    private final long seed = Long.getLong("seed", RandomGenerator.getDefault().nextLong(1_000_000));
    private final List<ModeledSite> devices = List.of(
            new ModeledSite("first", Behaviour.parse(FAULTY + seed)),
            new ModeledSite("second", Behaviour.parse(FAULTY + (seed + 1))));
    private final LongAdder offloaded = new LongAdder();

    @Test
    @Timeout(300)
    void noCallFailsHangsOrGetsAWrongResult() throws Exception {
        try (OpenFramework felix = new OpenFramework();
                ExecutorService callers = Executors.newFixedThreadPool(THREADS)) {
            TensorRuntime runtime = felix.runtime();
            runtime.configure(Map.of(
                    "accept_non_physical", "on",
                    "verify", "always",
                    "device_deadline_ms", "20",
                    "trial_budget_percent", "50",
                    "log_fallbacks", "off"));
            devices.forEach(device -> felix.context().registerService(TensorExecutor.class, device, null));
            Routing routing = runtime.service(Routing.class);
            List<Future<?>> ended = new ArrayList<>();
            for (int thread = 0; thread < THREADS; thread++) {
                SplittableRandom random = new SplittableRandom(seed + thread);
                ended.add(callers.submit(() -> call(runtime, routing, random)));
            }
            for (Future<?> caller : ended) {
                assertThat(caller).as("seed %d", seed).succeedsWithin(Duration.ofMinutes(4));
            }
            assertThat(routing.totals().successes()).isEqualTo(offloaded.sum());
        }
        Map<Fault, Long> fired = new EnumMap<>(Fault.class);
        for (Fault fault : Fault.values()) {
            devices.forEach(device -> fired.merge(fault, device.fired(fault), Long::sum));
        }
        System.out.println("Seed " + seed + ": devices answered " + offloaded + " calls; faults " + fired);
        assertThat(fired.values()).allSatisfy(count -> assertThat(count).isGreaterThanOrEqualTo(100));
        assertThat(offloaded.sum()).isGreaterThanOrEqualTo(CALLS * 30 / 100);
    }

    private void call(TensorRuntime runtime, Routing routing, SplittableRandom random) {
        for (int made = 0; made < CALLS / THREADS; made += CALLS_PER_MODEL) {
            float[] weights = positive(random, WIDTH * WIDTH);
            Tensor matrix = Tensor.of(weights, WIDTH, WIDTH);
            try (Model model = runtime.define(Formula.of(x -> x.matmul(matrix)))) {
                for (int i = 0; i < CALLS_PER_MODEL; i++) {
                    check(model, weights, positive(random, 2 * WIDTH));
                    if (i % CALLS_PER_CLEARING == 0) {
                        String site = devices.get(random.nextInt(devices.size()))
                                .card()
                                .name();
                        routing.clearDeopts(site);
                        routing.restore(site);
                    }
                }
            }
        }
    }

    private void check(Model model, float[] weights, float[] input) {
        Result result = model.run(Tensor.of(input, 2, WIDTH));
        float[] expected = new float[input.length];
        for (int i = 0; i < expected.length; i++) {
            for (int k = 0; k < WIDTH; k++) {
                expected[i] += input[i - i % WIDTH + k] * weights[k * WIDTH + i % WIDTH];
            }
        }
        assertThat(result.get(0).toFloatArray()).containsExactly(expected, within(1e-4f));
        if (!result.route().site().equals("cpu")) {
            offloaded.increment();
        }
    }

    private static float[] positive(SplittableRandom random, int count) {
        float[] values = new float[count];
        for (int i = 0; i < count; i++) {
            values[i] = 0.5f + random.nextFloat();
        }
        return values;
    }
}
