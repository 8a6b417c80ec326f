package dev.tensite.bench;

import dev.tensite.BadRequestException;
import dev.tensite.TensiteException;
import dev.tensite.commands.cases.TestCase;
import dev.tensite.commands.report.Terminal;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The options of {@code bench/run}. Each table is a class that takes the workloads and the method. */
@Command(
        name = "bench/run",
        sortOptions = false,
        subcommands = {OverheadCommand.class, RoutingSweep.class, Scaling.class, SwapEndurance.class, SwapLatency.class
        },
        description = "Times Tensite beside ONNX Runtime's Java API.")
final class Main implements Callable<Integer> {
    @Parameters(paramLabel = "CASES", description = "Folders of ONNX test cases (default: MiniLM on seeded tokens).")
    List<Path> folders = new ArrayList<>();

    @Option(
            names = "--threads",
            split = ",",
            paramLabel = "N",
            defaultValue = "1,2",
            description = "Thread counts (default: 1,2).")
    List<Integer> threads = new ArrayList<>();

    @Option(names = "--only", paramLabel = "REGEX", description = "Only the rows whose case and inputs this finds.")
    Pattern only = Pattern.compile("");

    @Option(names = "--rounds", paramLabel = "N", description = "Rounds for each runtime and row (default: 7).")
    int rounds = 7;

    @Option(names = "--round-ms", paramLabel = "MS", description = "The length of a round (default: 300).")
    int roundMillis = 300;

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
        if (rounds < 1 || roundMillis < 1) {
            throw new BadRequestException("--rounds and --round-ms must be at least 1");
        }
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
        Rounds method = new Rounds(rounds, Duration.ofMillis(roundMillis));
        return new SpeedTable(System.out, method, only.asPredicate()).print(workloads, threads) ? 0 : 1;
    }
}
