package dev.tensite.shell.scope;

import dev.tensite.BadRequestException;
import dev.tensite.SiteStatus;
import dev.tensite.admin.LedgerEntry;
import dev.tensite.admin.OffloadTotals;
import dev.tensite.admin.Routing;
import dev.tensite.commands.cli.ReportingCommand;
import dev.tensite.commands.report.Figures;
import dev.tensite.commands.report.Report;
import dev.tensite.commands.report.Table;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that show what the auto site did, and give a device another chance. */
final class RoutingCommands {
    private RoutingCommands() {}

    @Command(name = "ledger", description = "Shows where the latest programs ran, and how offloading has fared.")
    static final class Ledger extends ReportingCommand {
        record Row(
                long sequence,
                String action,
                String site,
                String decision,
                long uploadedBytes,
                long downloadedBytes,
                long synchronisations) {}

        record Listing(List<Row> entries, long successes, long fallbacks, long skipped, double successRate)
                implements Report {
            @Override
            public List<String> lines() {
                Table table = new Table().row("#", "ACTION", "SITE", "DECISION", "BYTES UP", "BYTES DOWN", "SYNCS");
                entries.forEach(row -> table.row(
                        row.sequence,
                        row.action,
                        row.site,
                        row.decision,
                        row.uploadedBytes,
                        row.downloadedBytes,
                        row.synchronisations));
                String totals = "Offloaded " + successes + ", fell back " + fallbacks + ", skipped for a deopt "
                        + skipped + "; success rate " + Figures.brief(successRate) + ".";
                return Stream.concat(table.lines().stream(), Stream.of(totals)).toList();
            }
        }

        @Option(names = "--last", paramLabel = "N", description = "How many entries to show (default: 20).")
        int last = 20;

        @Override
        public Integer call() {
            if (last < 0) {
                throw new BadRequestException("--last is " + last + " but must be at least 0");
            }
            Routing routing = host().runtime().service(Routing.class);
            List<LedgerEntry> entries = routing.ledger();
            List<Row> rows = entries.stream()
                    .skip(Math.max(0, entries.size() - last))
                    .map(entry -> new Row(
                            entry.sequence(),
                            entry.action(),
                            entry.site(),
                            entry.decision(),
                            entry.uploadedBytes(),
                            entry.downloadedBytes(),
                            entry.synchronisations()))
                    .toList();
            OffloadTotals totals = routing.totals();
            return print(
                    new Listing(rows, totals.successes(), totals.fallbacks(), totals.skipped(), totals.successRate()));
        }
    }

    @Command(name = "deopts", description = "Lists the programs that are barred from a site, with the cause.")
    static final class Deopts extends ReportingCommand {
        record Bar(String site, long generation, String fingerprint, String reason, String time, String detail) {}

        record Bars(List<Bar> deopts) implements Report {
            @Override
            public List<String> lines() {
                Table table = new Table().row("SITE", "GENERATION", "FINGERPRINT", "REASON", "SINCE", "DETAIL");
                deopts.forEach(
                        row -> table.row(row.site, row.generation, row.fingerprint, row.reason, row.time, row.detail));
                return deopts.isEmpty() ? List.of("No program is deopted.") : table.lines();
            }
        }

        @Override
        public Integer call() {
            return print(new Bars(host().runtime().deopts().stream()
                    .map(deopt -> new Bar(
                            deopt.site(),
                            deopt.generation(),
                            HexFormat.of().toHexDigits(deopt.fingerprint()),
                            deopt.reason(),
                            deopt.time().truncatedTo(ChronoUnit.SECONDS).toString(),
                            deopt.detail()))
                    .toList()));
        }
    }

    @Command(name = "cleardeopts", description = "Gives deopted programs and lost devices another chance.")
    static final class ClearDeopts extends ReportingCommand {
        record Cleared(int deopts, List<String> restored) implements Report {
            @Override
            public List<String> lines() {
                String back = restored.isEmpty() ? "" : " Restored " + String.join(", ", restored) + ".";
                return List.of("Cleared " + deopts + (deopts == 1 ? " deopt." : " deopts.") + back);
            }
        }

        @Parameters(paramLabel = "SITE", arity = "0..1", description = "Only this site (default: all).")
        @Nullable
        String site;

        @Override
        public Integer call() {
            Routing routing = host().runtime().service(Routing.class);
            List<String> names = site != null
                    ? List.of(site)
                    : host().runtime().sites().stream().map(SiteStatus::name).toList();
            int cleared = names.stream().mapToInt(routing::clearDeopts).sum();
            return print(
                    new Cleared(cleared, names.stream().filter(routing::restore).toList()));
        }
    }
}
