package dev.tensite.commands.describe;

import dev.tensite.admin.SiteProfile;
import dev.tensite.commands.report.Figures;
import dev.tensite.commands.report.Report;
import dev.tensite.commands.report.Table;
import java.util.List;
import java.util.stream.Stream;

/** What was measured of each site, and where it is stored. */
public record ProfileReport(List<Site> profiles) implements Report {
    record Site(String site, boolean physical, String file, List<Sample> samples) {}

    record Sample(String kind, long size, double ms, int runs) {}

    public static ProfileReport of(List<SiteProfile> profiles) {
        return new ProfileReport(profiles.stream().map(ProfileReport::describe).toList());
    }

    private static Site describe(SiteProfile profile) {
        List<Sample> samples = profile.samples().stream()
                .map(sample -> new Sample(
                        sample.kind(),
                        sample.size(),
                        Figures.millis(sample.time().toNanos()),
                        sample.runs()))
                .toList();
        return new Site(profile.site(), profile.isPhysical(), profile.file().toString(), samples);
    }

    @Override
    public List<String> lines() {
        Table table = new Table().row("SITE", "KIND", "SIZE", "MS", "RUNS");
        for (Site site : profiles) {
            site.samples.forEach(
                    sample -> table.row(site.site, sample.kind, sizeOf(sample), Figures.brief(sample.ms), sample.runs));
        }
        Stream<String> files = profiles.stream()
                .map(site ->
                        site.site + (site.physical ? "" : " (times are not physical)") + " is stored in " + site.file);
        return Stream.concat(table.lines().stream(), files).toList();
    }

    private static String sizeOf(Sample sample) {
        return Figures.count(
                sample.size,
                switch (sample.kind) {
                    case "launch" -> "kernel";
                    case "upload", "download" -> "byte";
                    default -> "operation";
                });
    }
}
