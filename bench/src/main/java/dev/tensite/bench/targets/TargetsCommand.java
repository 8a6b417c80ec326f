package dev.tensite.bench.targets;

import dev.tensite.BadRequestException;
import dev.tensite.bench.Hardware;
import dev.tensite.bench.MiniLm;
import dev.tensite.bench.Rounds;
import dev.tensite.bench.RowOptions;
import dev.tensite.launcher.Tensite;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of {@code bench/run targets}, and the list of its races. */
@Command(
        name = "targets",
        sortOptions = false,
        description = "Measures every performance target, and prints the tables of docs/performance.md.")
public final class TargetsCommand implements Callable<Integer> {
    @Option(
            names = "--zoo",
            paramLabel = "CASES",
            description = "The zoo's folder of cases, for all models but MiniLM.")
    @Nullable
    Path zoo;

    @Option(names = "--openblas", paramLabel = "FILE", description = "The OpenBLAS library, for the matmul rows.")
    @Nullable
    String openBlas;

    @Option(names = "--chart", paramLabel = "FILE", description = "Where to draw (default: bench/target/targets.svg).")
    @Nullable
    Path chart;

    @Mixin
    RowOptions rows = new RowOptions(120);

    @Option(names = "--service-s", paramLabel = "S", description = "How long each new service is called (default: 7).")
    int serviceSeconds = 7;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Shows this help.")
    boolean help;

    @Override
    public Integer call() throws IOException, InterruptedException {
        Rounds method = rows.method();
        List<Integer> threads = rows.threads();
        if (serviceSeconds <= ProcessRows.FULL_SPEED.bound()) {
            throw new BadRequestException("--service-s must be above 5, which is the time allowed to reach full speed");
        }
        Jobs jobs = new Jobs(Path.of(System.getProperty("tensite.checkout", ".")), Optional.ofNullable(zoo));
        Path image = chart == null ? jobs.scratch("targets.svg") : chart;
        if (Files.isDirectory(image)
                || !Files.isDirectory(image.toAbsolutePath().resolveSibling("."))) {
            throw new BadRequestException("cannot draw to " + image + "; give --chart a file in a folder that exists");
        }
        Optional<OpenBlas> blas = Optional.ofNullable(openBlas).map(OpenBlas::new);
        List<Race> races = races(jobs, blas).stream()
                .filter(race -> rows.wanted().test(race.name()))
                .toList();

        System.out.println(Hardware.describe());
        System.out.println(
                blas.map(library -> library.describe() + ".").orElse("Not measured, for want of --openblas: matmul."));
        if (zoo == null) {
            System.out.println("Not measured, for want of --zoo: resnet50, ocr-detect, silero-vad and minilm-int8.");
        }
        Sheet sheet = new Sheet(System.out);
        try (Tensite runtime = Tensite.start()) {
            List<Speed> speeds = new SpeedRows(sheet, runtime, method, threads).print(races);
            if (!speeds.isEmpty()) {
                Files.writeString(image, Chart.of(speeds, Hardware.describe()));
                System.err.println("bench: drew " + image);
            }
            sheet.table("Measure", "Threads", "Tensite", "ONNX Runtime", "Figure", "Target", "Met");
            new LoadRows(sheet, runtime, method, rows.wanted())
                    .print(List.of(jobs.minilm(1, 16), jobs.minilm(1, 128)), threads);
            new ProcessRows(sheet, runtime, jobs, method, Duration.ofSeconds(serviceSeconds), rows.wanted())
                    .print(threads);
        }
        if (sheet.isEmpty()) {
            throw new BadRequestException("--only finds no row; docs/performance.md lists their names");
        }
        return sheet.finish() ? 0 : 1;
    }

    private static List<Race> races(Jobs jobs, Optional<OpenBlas> blas) throws IOException {
        List<Race> races = new ArrayList<>();
        races.add(race(jobs.minilm(1, 16), 1.4));
        races.add(race(jobs.minilm(1, 128), 1.15));
        races.add(race(jobs.minilm(16, 128), 1.15));
        for (LengthRace.Lengths lengths : LengthRace.Lengths.values()) {
            races.add(new LengthRace(new MiniLm(jobs.checkout()), lengths, Target.atLeast(1.1)));
        }
        jobs.fromZoo("resnet50", "224").ifPresent(job -> races.add(race(job, 1.0)));
        jobs.fromZoo("ocr-detect", "640x640").ifPresent(job -> races.add(race(job, 1.0)));
        jobs.fromZoo("silero-vad", "1x576").ifPresent(job -> races.add(race(job, 1.0)));
        races.add(race(jobs.sum(), 3.0));
        jobs.fromZoo("minilm-int8", "1x128").ifPresent(job -> races.add(race(job, 0.45)));
        blas.ifPresent(library -> {
            boolean heldToAvx2 =
                    ManagementFactory.getRuntimeMXBean().getInputArguments().contains("-XX:UseAVX=2");
            Target target = Target.atLeast(heldToAvx2 ? 0.9 : 0.95);
            IntStream.of(256, 512, 1024, 2048)
                    .forEach(size -> races.add(new ProductRace(library, size, size, size, target)));
            races.add(new ProductRace(library, 128, 384, 1536, target));
        });
        return races;
    }

    private static Race race(Job job, double leastRatio) {
        return new ModelRace(job, Target.atLeast(leastRatio));
    }
}
