package dev.tensite.bench;

import dev.tensite.BadRequestException;
import dev.tensite.TensiteException;
import dev.tensite.bench.serve.ServeLoad;
import dev.tensite.bench.serve.ServeOverhead;
import dev.tensite.bench.targets.TargetsCommand;
import dev.tensite.commands.cases.TestCase;
import dev.tensite.commands.report.Terminal;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The options of {@code bench/run}. Each table is a class that takes the workloads and the method. */
@Command(
        name = "bench/run",
        sortOptions = false,
        subcommands = {
            TargetsCommand.class,
            OverheadCommand.class,
            RoutingSweep.class,
            Scaling.class,
            SwapEndurance.class,
            SwapLatency.class,
            ServeLoad.class,
            ServeOverhead.class
        },
        description = "Times Tensite beside ONNX Runtime's Java API.")
final class Main implements Callable<Integer> {
    @Parameters(paramLabel = "CASES", description = "Folders of ONNX test cases (default: MiniLM on seeded tokens).")
    List<Path> folders = new ArrayList<>();

    @Mixin
    RowOptions rows = new RowOptions(300);

    @Option(names = "--costs", description = "Instead of speed: MiniLM's allocation, new lengths, memory and start-up.")
    boolean costs;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Shows this help.")
    boolean help;

    static void main(String[] arguments) {
        System.exit(new CommandLine(new Main())
                .setExecutionExceptionHandler(Main::report)
                .execute(arguments));
    }

    private static int report(Exception failure, CommandLine command, CommandLine.ParseResult parsed) throws Exception {
        if (!(failure instanceof TensiteException)) {
            throw failure;
        }
        command.getErr().println("bench: " + Terminal.escape(String.valueOf(failure.getMessage())));
        return failure instanceof BadRequestException ? 2 : 1;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        Rounds method = rows.method();
        List<Integer> threads = rows.threads();
        Path checkout = Path.of(System.getProperty("tensite.checkout", "."));
        MiniLm minilm = new MiniLm(checkout);
        System.out.println(Hardware.describe() + "\n");
        if (costs) {
            new CostTable(checkout, minilm).print(System.out, threads);
            return 0;
        }
        List<Workload> workloads = folders.isEmpty()
                ? List.of(minilm.workload())
                : folders.stream()
                        .flatMap(folder -> TestCase.under(folder).stream())
                        .map(Workload::of)
                        .toList();
        return new SpeedTable(System.out, method, rows.wanted()).print(workloads, threads) ? 0 : 1;
    }
}
