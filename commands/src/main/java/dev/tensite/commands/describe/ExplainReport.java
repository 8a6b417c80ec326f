package dev.tensite.commands.describe;

import dev.tensite.admin.Explanation;
import dev.tensite.commands.report.Figures;
import dev.tensite.commands.report.Report;
import dev.tensite.commands.report.Table;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Where each program of a call would run, with the numbers behind that and the remedy. */
public record ExplainReport(String model, List<Choice> programs) implements Report {
    record Choice(
            String key,
            String site,
            String decision,
            String reason,
            String remedy,
            @Nullable Double cpuMs,
            List<Device> devices) {}

    record Device(String site, String decision, @Nullable Double ms, String reason, String remedy) {}

    /** Describes auto's choices, which a model that names its site overrides. */
    public static ExplainReport of(String model, String asked, List<Explanation> explanations) {
        return new ExplainReport(
                model, explanations.stream().map(each -> describe(each, asked)).toList());
    }

    private static Choice describe(Explanation auto, String asked) {
        String key = HexFormat.of().toHexDigits(auto.fingerprint()) + "/" + auto.sizeClass();
        List<Device> devices = auto.candidates().stream()
                .map(device -> new Device(
                        device.site(), device.decision(), millis(device.time()), device.reason(), device.remedy()))
                .toList();
        Double cpuMs = millis(auto.cpuTime());
        return asked.equals("auto")
                ? new Choice(key, auto.site(), auto.decision(), auto.reason(), auto.remedy(), cpuMs, devices)
                : new Choice(
                        key,
                        asked,
                        "REQUESTED",
                        "the model asks for this site; auto would choose " + auto.site(),
                        "",
                        cpuMs,
                        devices);
    }

    private static @Nullable Double millis(Optional<Duration> time) {
        return time.map(known -> Figures.millis(known.toNanos())).orElse(null);
    }

    @Override
    public List<String> lines() {
        List<String> lines = new ArrayList<>(new Table()
                .row("model", model + ", " + Figures.count(programs.size(), "program"))
                .lines());
        for (Choice choice : programs) {
            Table summary = new Table()
                    .row("program", choice.key)
                    .row("site", choice.site)
                    .row("decision", choice.decision)
                    .row("reason", choice.reason);
            if (!choice.remedy.isEmpty()) {
                summary.row("remedy", choice.remedy);
            }
            Table sites = new Table().row("", "SITE", "MS", "DECISION", "").row("", "cpu", figure(choice.cpuMs));
            for (Device device : choice.devices) {
                String remedy = device.remedy.isEmpty() ? "" : "; " + device.remedy;
                String why = device.reason.equals(choice.reason) ? "" : device.reason + remedy;
                sites.row("", device.site, figure(device.ms), device.decision, why);
            }
            lines.add("");
            lines.addAll(summary.lines());
            lines.addAll(sites.lines());
        }
        return lines;
    }

    private static String figure(@Nullable Double ms) {
        return ms == null ? "unknown" : Figures.brief(ms);
    }
}
