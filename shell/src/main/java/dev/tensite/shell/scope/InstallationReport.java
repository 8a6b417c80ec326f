package dev.tensite.shell.scope;

import dev.tensite.SiteStatus;
import dev.tensite.admin.Installation;
import dev.tensite.commands.report.Figures;
import dev.tensite.commands.report.Report;
import dev.tensite.commands.report.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the installer's checks found. */
record InstallationReport(String bundle, String version, String state, List<Site> sites) implements Report {
    record Site(
            String name,
            String state,
            String revision,
            long generation,
            @Nullable Long previousGeneration,
            int casesPassed,
            int casesDeclined,
            int programsPrepared,
            List<Comparison> comparisons) {
        static Site of(Installation.Site site) {
            SiteStatus status = site.status();
            return new Site(
                    status.name(),
                    status.health().state(),
                    status.revision(),
                    status.generation(),
                    site.previous().map(SiteStatus::generation).orElse(null),
                    site.casesPassed(),
                    site.casesDeclined(),
                    site.programsPrepared(),
                    site.comparisons().stream().map(Comparison::of).toList());
        }
    }

    record Comparison(String program, String baseline, double error, double timeMs, double baselineTimeMs) {
        static Comparison of(Installation.Comparison found) {
            return new Comparison(
                    found.program(),
                    found.baseline(),
                    found.error(),
                    found.time().toNanos() / 1e6,
                    found.baselineTime().toNanos() / 1e6);
        }
    }

    static InstallationReport staged(Installation installation) {
        return of(installation, "staged");
    }

    static InstallationReport serving(Installation installation) {
        return of(installation, "serving");
    }

    private static InstallationReport of(Installation installation, String state) {
        List<Site> sites = installation.sites().stream().map(Site::of).toList();
        return new InstallationReport(installation.bundle(), installation.version(), state, sites);
    }

    @Override
    public List<String> lines() {
        Table checks =
                new Table().row("SITE", "STATE", "REVISION", "GENERATION", "BEFORE", "PASSED", "DECLINED", "PREPARED");
        Table compared = new Table().row("PROGRAM", "ERROR", "MS", "BASELINE MS", "BASELINE");
        for (Site site : sites) {
            checks.row(
                    site.name,
                    site.state,
                    site.revision,
                    site.generation,
                    Objects.toString(site.previousGeneration, "-"),
                    site.casesPassed,
                    site.casesDeclined,
                    site.programsPrepared);
            site.comparisons.forEach(each -> compared.row(
                    each.program,
                    Figures.brief(each.error),
                    Figures.brief(each.timeMs),
                    Figures.brief(each.baselineTimeMs),
                    each.baseline));
        }
        List<String> lines = new ArrayList<>(List.of(bundle + " " + version + " is " + state + "."));
        Stream.of(checks.lines(), compared.lines())
                .filter(table -> table.size() > 1)
                .forEach(lines::addAll);
        return lines;
    }
}
