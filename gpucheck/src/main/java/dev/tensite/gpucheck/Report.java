package dev.tensite.gpucheck;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.tensite.gpucheck.parts.Findings;
import dev.tensite.gpucheck.parts.Part;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * What the check found, as it is stored.
 *
 * @param physical whether the figures are those of a GPU
 * @param build the commit from which the archive was packed
 */
record Report(
        int format,
        String notice,
        boolean physical,
        boolean passed,
        String started,
        String build,
        Host host,
        List<Outcome> parts) {
    private static final int FORMAT = 1;

    enum Status {
        PASSED,
        FAILED,
        NOT_RUN
    }

    record Host(String system, int processors, String java) {}

    /** @param log the end of what the part's process printed */
    record Outcome(
            String name,
            Status status,
            String problem,
            long seconds,
            JsonObject figures,
            List<Findings.Target> targets,
            List<String> log) {
        static Outcome notRun(Part part, String why) {
            return new Outcome(part.toString(), Status.NOT_RUN, why, 0, new JsonObject(), List.of(), List.of());
        }

        boolean isPhysicalDevice() {
            JsonElement physical = figures.get("physical");
            return physical != null && physical.getAsBoolean();
        }
    }

    /** @param parts the device's first */
    static Report of(Instant started, String build, List<Outcome> parts) {
        Outcome device = parts.getFirst();
        String notice;
        if (device.status() != Status.PASSED) {
            notice = "No GPU was checked. Nothing in this report is a GPU figure.";
        } else if (device.isPhysicalDevice()) {
            notice = "Measured on " + device.figures().get("device").getAsString() + ".";
        } else {
            notice = "A rehearsal at small sizes on an emulated device. Nothing in this report is a GPU figure.";
        }
        var host = new Host(
                System.getProperty("os.name") + " " + System.getProperty("os.version"),
                Runtime.getRuntime().availableProcessors(),
                Runtime.version().toString());
        boolean passed = parts.stream().allMatch(part -> part.status() == Status.PASSED);
        return new Report(
                FORMAT, notice, device.isPhysicalDevice(), passed, started.toString(), build, host, List.copyOf(parts));
    }

    List<String> summary() {
        List<String> lines = new ArrayList<>(List.of(notice));
        for (Outcome part : parts) {
            lines.add(String.format(
                            Locale.ROOT,
                            "%-8s %-12s %4d s  %s",
                            part.status(),
                            part.name(),
                            part.seconds(),
                            part.problem())
                    .strip());
            part.targets().forEach(target -> lines.add("           " + target));
        }
        return lines;
    }
}
