package dev.tensite.commands.describe;

import dev.tensite.Health;
import dev.tensite.SiteStatus;
import dev.tensite.TensorRuntime;
import dev.tensite.commands.report.Report;
import dev.tensite.commands.report.Table;
import java.util.List;
import java.util.stream.Stream;

/** The sites of a runtime, absent ones with the cause. */
public record SitesReport(List<Site> sites) implements Report {
    record Site(
            String name,
            String state,
            String cause,
            boolean restartNeeded,
            String revision,
            long generation,
            String device) {}

    public static SitesReport of(TensorRuntime runtime) {
        return new SitesReport(
                runtime.sites().stream().map(SitesReport::describe).toList());
    }

    private static Site describe(SiteStatus site) {
        Health health = site.health();
        return new Site(
                site.name(),
                health.state(),
                health.detail(),
                health.restartNeeded(),
                site.revision(),
                site.generation(),
                site.device());
    }

    @Override
    public List<String> lines() {
        Table table = new Table().row("SITE", "STATE", "REVISION", "GENERATION", "DEVICE");
        sites.forEach(site -> table.row(site.name, site.state, site.revision, site.generation, site.device));
        Stream<String> causes = sites.stream()
                .filter(site -> !site.cause.isEmpty())
                .map(site -> site.name + ": " + site.cause + (site.restartNeeded ? " (restart needed)" : ""));
        return Stream.concat(table.lines().stream(), causes).toList();
    }
}
