package dev.tensite.core.install;

import dev.tensite.SiteStatus;
import dev.tensite.admin.Installation;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import org.osgi.framework.Bundle;

/** What the checks of a bundle found. It is all text and numbers, so keeping it pins no bundle. */
record Findings(String bundle, String version, List<Installation.Site> sites) implements Installation {
    static Findings of(Bundle bundle, List<Installation.Site> sites) {
        return new Findings(bundle.getSymbolicName(), bundle.getVersion().toString(), List.copyOf(sites));
    }

    @Override
    public String toString() {
        return bundle + " " + version + sites.stream().map(site -> "\n" + site).collect(Collectors.joining());
    }

    record OfSite(
            SiteStatus status,
            Optional<SiteStatus> previous,
            int casesPassed,
            int casesDeclined,
            int programsPrepared,
            List<Installation.Comparison> comparisons)
            implements Installation.Site {
        static OfSite unchecked(SiteStatus status, Optional<SiteStatus> previous) {
            return new OfSite(status, previous, 0, 0, 0, List.of());
        }

        @Override
        public String toString() {
            return String.format(
                            Locale.ROOT,
                            "  %s, revision %s, generation %d, %s: %d cases passed, %d declined, %d programs prepared",
                            status.name(),
                            status.revision(),
                            status.generation(),
                            status.health(),
                            casesPassed,
                            casesDeclined,
                            programsPrepared)
                    + comparisons.stream().map(line -> "\n    " + line).collect(Collectors.joining());
        }
    }

    record OfSample(String program, String baseline, double error, Duration time, Duration baselineTime)
            implements Installation.Comparison {
        @Override
        public String toString() {
            return String.format(
                    Locale.ROOT,
                    "%s: error %.2g, %.3f ms against %.3f ms on %s",
                    program,
                    error,
                    time.toNanos() / 1e6,
                    baselineTime.toNanos() / 1e6,
                    baseline);
        }
    }
}
