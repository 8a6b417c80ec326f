package dev.tensite.auto.profile;

import dev.tensite.core.sites.Generation;
import dev.tensite.site.Probe;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the operating system tells of this machine. */
final class Machine {
    private Machine() {}

    /** Keyed by the processor, since a home folder may be shared by different machines. */
    static Path profileFolder() {
        String processor = lines(Path.of("/proc/cpuinfo"))
                .filter(line -> line.startsWith("model name") || line.startsWith("CPU part"))
                .findFirst()
                .orElseGet(() -> System.getenv().getOrDefault("PROCESSOR_IDENTIFIER", ""));
        UUID digest = UUID.nameUUIDFromBytes(processor.getBytes(StandardCharsets.UTF_8));
        String hardware =
                System.getProperty("os.arch") + "-" + Runtime.getRuntime().availableProcessors() + "-"
                        + HexFormat.of().toHexDigits((int) digest.getLeastSignificantBits());
        return cacheFolder(System.getProperty("os.name", ""), System.getenv(), Path.of(System.getProperty("user.home")))
                .resolve("tensite", hardware);
    }

    static Path cacheFolder(String system, Map<String, String> environment, Path home) {
        if (system.startsWith("Mac")) {
            return home.resolve("Library", "Caches");
        }
        boolean windows = system.startsWith("Windows");
        return Optional.ofNullable(environment.get(windows ? "LOCALAPPDATA" : "XDG_CACHE_HOME"))
                .map(Path::of)
                .filter(Path::isAbsolute)
                .orElseGet(() -> windows ? home.resolve("AppData", "Local") : home.resolve(".cache"));
    }

    /** The site's own sensors or, for a real site on the host, those that Linux shows. */
    static Profile.Context context(Generation site) {
        Probe probe = site.executor().capability(Probe.class).orElse(new Probe() {});
        Double temperature = boxed(probe.temperatureCelsius());
        if (temperature == null
                && site.card().isOnHost()
                && site.card().device().isPhysical()) {
            temperature = lines(Path.of("/sys/class/thermal/thermal_zone0/temp"))
                    .filter(line -> line.matches("-?[0-9]{1,7}"))
                    .map(millidegrees -> Integer.parseInt(millidegrees) / 1000.0)
                    .findFirst()
                    .orElse(null);
        }
        Boolean onBattery = lines(Path.of("/sys/class/power_supply/BAT0/status"))
                .map("Discharging"::equals)
                .findFirst()
                .orElse(null);
        return new Profile.Context(temperature, boxed(probe.powerWatts()), onBattery);
    }

    private static @Nullable Double boxed(OptionalDouble reading) {
        return reading.stream().filter(Double::isFinite).boxed().findAny().orElse(null);
    }

    /** No lines where the file is not there or not readable. */
    private static Stream<String> lines(Path file) {
        try {
            return Files.readAllLines(file, StandardCharsets.ISO_8859_1).stream();
        } catch (IOException e) {
            return Stream.empty();
        }
    }
}
