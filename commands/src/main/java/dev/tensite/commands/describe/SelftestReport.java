package dev.tensite.commands.describe;

import dev.tensite.SiteStatus;
import dev.tensite.commands.report.Report;
import dev.tensite.core.sites.SiteCheck;
import java.util.List;
import java.util.stream.Stream;

/** How a site fared in the conformance table. A case that it declined has neither passed nor failed. */
public record SelftestReport(
        String site, String revision, boolean conforms, int passed, List<String> failed, List<String> declined)
        implements Report {
    public static SelftestReport of(SiteStatus site, SiteCheck.Outcome outcome) {
        return new SelftestReport(
                site.name(),
                site.revision(),
                outcome.conforms(),
                outcome.passed(),
                outcome.failed(),
                outcome.declined());
    }

    @Override
    public List<String> lines() {
        String counts = site + ", revision " + revision + ": " + passed + " passed, " + failed.size() + " failed, "
                + declined.size() + " declined";
        return Stream.concat(failed.stream().map(failure -> "FAIL " + failure), Stream.of(counts))
                .toList();
    }
}
