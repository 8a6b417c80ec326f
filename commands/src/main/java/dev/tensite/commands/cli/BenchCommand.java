package dev.tensite.commands.cli;

import dev.tensite.BadRequestException;
import dev.tensite.commands.call.Benchmark;
import dev.tensite.commands.report.Figures;
import java.time.Duration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "bench", description = "Times warm calls of a model.")
final class BenchCommand extends ReportingCommand {
    private static final int MAX_SECONDS = 7 * 24 * 3600;

    @Mixin
    CallOptions call = new CallOptions();

    @Option(
            names = "--seconds",
            paramLabel = "S",
            order = 2,
            description = "How long to measure, after warming up (default: 3).")
    double seconds = 3;

    @Option(names = "--by-op", order = 3, description = "Also shows where the time goes.")
    boolean byOperation;

    @Mixin
    ComputeOptions compute = new ComputeOptions();

    @Override
    public Integer call() throws InterruptedException {
        if (!(seconds > 0 && seconds <= MAX_SECONDS)) {
            throw new BadRequestException(
                    "--seconds is " + Figures.brief(seconds) + " but must be above 0 and at most " + MAX_SECONDS);
        }
        try (OpenModel open = call.open(root.host(), compute)) {
            Benchmark benchmark = new Benchmark(open.model(), call.inputs(open.model(), root::note));
            return print(benchmark.run(Duration.ofNanos(Math.round(seconds * 1e9)), byOperation));
        }
    }
}
