package dev.tensite.bench;

import dev.tensite.Expr;
import dev.tensite.Formula;
import dev.tensite.LoadOptions;
import dev.tensite.Model;
import dev.tensite.Result;
import dev.tensite.Route;
import dev.tensite.Tensor;
import dev.tensite.launcher.Tensite;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** A warm call of the smallest model, in Felix, by each way of reaching the CPU. The differences are the overheads. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.SampleTime) // Its median, unlike a mean, is not moved by whatever else the machine does.
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 6, time = 1)
@Measurement(iterations = 10, time = 300, timeUnit = TimeUnit.MILLISECONDS)
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class Overhead {
    /** The site to ask for, and then settings. */
    @Param({"cpu", "auto", "auto telemetry=coarse", "auto modeled=on accept_non_physical=on"})
    public String way;

    private final Map<String, Tensor> inputs = Map.of("a", Tensor.of(new float[] {1, 2, 3, 4}));
    private Tensite runtime;
    private Model model;

    @Setup
    public void start() {
        String[] words = way.split(" ", -1);
        Tensite.Builder builder = Tensite.builder();
        Stream.of(words).skip(1).map(pair -> pair.split("=", 2)).forEach(pair -> builder.set(pair[0], pair[1]));
        runtime = builder.start();
        model = runtime.define(
                Formula.of(Expr::neg), LoadOptions.builder().site(words[0]).build());
    }

    @Benchmark
    public Result call() {
        return model.run(inputs);
    }

    @TearDown
    public void stop() {
        Route route = call().route();
        runtime.close();
        if (!route.site().equals("cpu")) {
            throw new IllegalStateException("the CPU should have answered, not " + route);
        }
    }
}
