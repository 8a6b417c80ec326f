package dev.tensite.bench;

import ai.onnxruntime.OrtEnvironment;
import dev.tensite.commands.report.Figures;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The machine and the software that figures hold for. */
public final class Hardware {
    private Hardware() {}

    public static String describe() {
        Path cpuInfo = Path.of("/proc/cpuinfo");
        List<String> flags = List.of(field(cpuInfo, "flags").orElse("").split(" "));
        List<String> parts = new ArrayList<>();
        parts.add(field(cpuInfo, "model name").orElse(System.getProperty("os.arch")));
        Stream.of("avx512f", "avx2").filter(flags::contains).limit(1).forEach(parts::add);
        parts.add(Figures.count(Runtime.getRuntime().availableProcessors(), "processor"));
        parts.add(System.getProperty("os.name"));
        parts.add("Java " + Runtime.version());
        ManagementFactory.getGarbageCollectorMXBeans().stream()
                .map(GarbageCollectorMXBean::getName)
                .limit(1)
                .forEach(parts::add);
        ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .filter(flag -> flag.startsWith("-X"))
                .forEach(parts::add);
        parts.add("ONNX Runtime " + OrtEnvironment.getEnvironment().getVersion());
        return String.join(", ", parts) + ".";
    }

    /** The most memory that a living process has had resident; 0 where there is no {@code /proc}. */
    public static long peakResidentBytes(ProcessHandle process) {
        return field(Path.of("/proc", Long.toString(process.pid()), "status"), "VmHWM")
                .map(text -> 1024 * Long.parseLong(text.replace(" kB", "")))
                .orElse(0L);
    }

    /** The first value of a key in one of Linux's {@code /proc} files; empty if there is no such file, or no longer. */
    static Optional<String> field(Path file, String key) {
        try (Stream<String> lines = Files.lines(file)) {
            return lines.filter(line -> line.startsWith(key))
                    .map(line -> line.substring(line.indexOf(':') + 1).strip())
                    .findFirst();
        } catch (IOException | UncheckedIOException _) {
            return Optional.empty();
        }
    }
}
