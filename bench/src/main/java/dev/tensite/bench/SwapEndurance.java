package dev.tensite.bench;

import dev.tensite.BadRequestException;
import dev.tensite.admin.Installer;
import dev.tensite.bench.swap.Footprint;
import dev.tensite.bench.swap.Traffic;
import dev.tensite.launcher.Tensite;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Swaps a built-in site again and again under checked traffic, and tabulates what the process holds. */
@Command(
        name = "swaps",
        sortOptions = false,
        description = "Swaps a site under 8 calling threads, and looks for leaks.")
final class SwapEndurance implements Callable<Integer> {
    private static final int THREADS = 8;
    private static final int ROWS = 5;
    private static final int MAX_LINGERING = 2;
    private static final int CALLS_BETWEEN = 100;

    @Parameters(paramLabel = "SITE", description = "cpu or auto.")
    String site = "";

    @Option(names = "--count", paramLabel = "N", description = "How many swaps (default: 200).")
    int count = 200;

    @Option(names = "--pause-us", paramLabel = "US", description = "Each thread's pause between calls (default: 1000).")
    int pauseMicros = 1000;

    @Option(names = "--set", paramLabel = "KEY=VALUE", description = "Changes a setting. Repeatable.")
    Map<String, String> settings = new HashMap<>();

    /** The built jar of a provider. */
    static Path jarOf(String site) {
        Path target = Path.of(System.getProperty("tensite.checkout", "."), "launcher/target/export/tensite");
        try (Stream<Path> jars = Files.list(target)) {
            return jars.filter(jar -> String.valueOf(jar.getFileName()).startsWith("provider." + site + "-"))
                    .findAny()
                    .orElseThrow(() -> new BadRequestException("there is no provider." + site + " in " + target));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    @Override
    public Integer call() throws InterruptedException {
        String siteClass = switch (site) {
            case "cpu" -> "dev.tensite.cpu.CpuSite";
            case "auto" -> "dev.tensite.auto.AutoSite";
            default -> throw new BadRequestException("the site is \"" + site + "\" but must be cpu or auto");
        };
        Path jar = jarOf(site);
        System.out.println(Hardware.describe() + "\n");
        System.out.print(Markdown.header(
                "Swaps",
                "Seconds",
                "Calls",
                "Failed or wrong",
                "Old loaders",
                "Threads",
                "Heap MiB",
                "Metaspace MiB",
                "Native for code MiB",
                "Native for locks MiB",
                "Other native MiB"));
        try (Tensite runtime = Tensite.builder().settings(settings).start();
                Traffic traffic = new Traffic(runtime, "auto", THREADS, Duration.ofNanos(1000L * pauseMicros))) {
            long start = System.nanoTime();
            boolean sound = true;
            for (int swaps = 0; swaps <= count; swaps++) {
                if (swaps > 0) {
                    runtime.service(Installer.class).install(jar);
                }
                traffic.awaitCalls(CALLS_BETWEEN);
                if (swaps == count || swaps % Math.max(1, count / ROWS) == 0) {
                    long lingering = Footprint.loadersOf(siteClass) - 1;
                    sound &= lingering >= 0 && lingering <= MAX_LINGERING;
                    print(swaps, Duration.ofNanos(System.nanoTime() - start), traffic, lingering);
                }
            }
            traffic.problems().forEach(System.err::println);
            return sound && traffic.problemCount() == 0 ? 0 : 1;
        }
    }

    private static void print(int swaps, Duration elapsed, Traffic traffic, long lingering) {
        Footprint held = Footprint.now();
        System.out.print(Markdown.row(
                swaps,
                elapsed.toSeconds(),
                traffic.calls(),
                traffic.problemCount(),
                lingering,
                held.threads(),
                mebibytes(held.heapBytes()),
                mebibytes(held.metaspaceBytes()),
                mebibytes(held.codeBytes()),
                mebibytes(held.lockBytes()),
                mebibytes(held.otherNativeBytes())));
    }

    private static String mebibytes(long bytes) {
        return String.format(Locale.ROOT, "%.1f", bytes / (double) (1 << 20));
    }
}
