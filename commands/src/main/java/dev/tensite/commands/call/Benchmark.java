package dev.tensite.commands.call;

import dev.tensite.Route;
import dev.tensite.Tensor;
import dev.tensite.commands.report.Figures;
import dev.tensite.commands.report.Leg;
import dev.tensite.core.model.ObservableModel;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Times the calls of a model on one set of inputs. */
public record Benchmark(ObservableModel model, Map<String, Tensor> inputs) {
    private static final Logger LOG = LoggerFactory.getLogger(Benchmark.class);
    private static final Duration KERNEL_WARM_UP = Duration.ofSeconds(60);
    private static final Duration LONGEST_SIDE_PHASE = Duration.ofSeconds(2);

    /** Makes one cold call, warms up, and then times calls for the given time. */
    public BenchReport run(Duration time, boolean byOperation) throws InterruptedException {
        long start = System.nanoTime();
        model.run(inputs);
        long first = System.nanoTime() - start;

        if (!model.awaitWarm(KERNEL_WARM_UP)) {
            LOG.warn("the site is not at full speed; the times are those of its slower code");
        }
        // Warm kernels are not all: the JIT compiler has yet to see the code around them.
        Duration sidePhase = Collections.min(List.of(time, LONGEST_SIDE_PHASE));
        new Latencies().measure(() -> model.run(inputs), sidePhase);

        Latencies warm = new Latencies().measure(() -> model.run(inputs), time);
        Route route = model.run(inputs).route();
        return new BenchReport(
                model.name(),
                route.site(),
                Leg.of(route),
                warm.count(),
                Figures.millis(first),
                Figures.millis(warm.quantile(0)),
                Figures.millis(warm.quantile(0.5)),
                Figures.millis(warm.quantile(0.99)),
                byOperation ? OperationTime.measure(model, inputs, sidePhase) : List.of());
    }
}
