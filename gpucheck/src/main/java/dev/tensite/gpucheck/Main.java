package dev.tensite.gpucheck;

import dev.tensite.gpucheck.parts.Part;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command line of the archive's {@code run}. */
@Command(
        name = "run",
        description = "Checks and times Tensite's CUDA site on this host's first GPU, and writes a report.",
        footer = "Exit status: 0 if every part passed, 1 if not, 2 for bad usage.")
final class Main implements Callable<Integer> {
    @Option(names = "--help", usageHelp = true, description = "Shows this.")
    boolean help;

    @Option(names = "--report", paramLabel = "FILE", description = "Where to write. Default: ${DEFAULT-VALUE}.")
    Path report = Path.of("gpu-report.json");

    @Option(names = "--only", split = ",", paramLabel = "PART", description = "Of ${COMPLETION-CANDIDATES}.")
    List<Part> only = List.of();

    @Option(names = "--seconds", paramLabel = "N", description = "The limit on the whole. Default: ${DEFAULT-VALUE}.")
    int seconds = 470;

    @Option(names = "--python", paramLabel = "PROGRAM", description = "One with PyTorch. Default: ${DEFAULT-VALUE}.")
    String python = "python3";

    static void main(String[] arguments) {
        System.exit(new CommandLine(new Main())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments));
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        Path file = report.toAbsolutePath();
        if (Files.isDirectory(file) || !Files.isWritable(Objects.requireNonNull(file.getParent()))) {
            System.err.println("run: cannot write " + file + "; give --report a file in a folder that is writable");
            return CommandLine.ExitCode.USAGE;
        }
        if (seconds <= 0) {
            System.err.println("run: --seconds must be positive");
            return CommandLine.ExitCode.USAGE;
        }
        var parts = only.isEmpty() ? EnumSet.allOf(Part.class) : EnumSet.copyOf(only);
        parts.add(Part.DEVICE);
        try (var supervisor = new Supervisor(python, Duration.ofSeconds(seconds))) {
            Report result = supervisor.run(parts, file);
            result.summary().forEach(System.out::println);
            System.out.println("The report is " + file);
            return result.passed() ? CommandLine.ExitCode.OK : CommandLine.ExitCode.SOFTWARE;
        }
    }
}
