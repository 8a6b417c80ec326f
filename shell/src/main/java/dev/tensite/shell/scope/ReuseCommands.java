package dev.tensite.shell.scope;

import dev.tensite.admin.Reuse;
import dev.tensite.commands.cli.ReportingCommand;
import dev.tensite.commands.report.Report;
import dev.tensite.commands.report.Table;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** The commands for sites that record their work and replay it. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class ReuseCommands {
    private ReuseCommands() {}

    record Row(
            String site,
            long generation,
            String state,
            int capacity,
            int resident,
            long captured,
            long uploaded,
            long rejected,
            long deferred,
            long replayed) {
        static Row of(Reuse.Report report) {
            return new Row(
                    report.site(),
                    report.generation(),
                    report.state(),
                    report.capacity(),
                    report.resident(),
                    report.captured(),
                    report.uploaded(),
                    report.rejected(),
                    report.deferred(),
                    report.replayed());
        }
    }

    record Listing(List<Row> sites) implements Report {
        @Override
        public List<String> lines() {
            Table table = new Table()
                    .row("SITE", "STATE", "RESIDENT", "CAPTURED", "UPLOADED", "REJECTED", "DEFERRED", "REPLAYED");
            sites.forEach(row -> table.row(
                    row.site,
                    row.state,
                    row.resident + " of " + row.capacity,
                    row.captured,
                    row.uploaded,
                    row.rejected,
                    row.deferred,
                    row.replayed));
            return sites.isEmpty() ? List.of("No site records its work; a GPU's site would.") : table.lines();
        }
    }

    @Command(name = "reuse", description = "Shows the graphs that GPU sites have captured and replayed.")
    static final class Show extends ReportingCommand {
        @Override
        public Integer call() {
            List<Reuse.Report> reports = host().runtime().service(Reuse.class).reports();
            return print(new Listing(reports.stream().map(Row::of).toList()));
        }
    }

    @Command(name = "seal", description = "Ends a site's preparation: it keeps its graphs and captures no more.")
    static final class Seal extends ReportingCommand {
        @Parameters(paramLabel = "SITE", description = "A site's name.")
        String site;

        @Override
        public Integer call() {
            Reuse.Report report = host().runtime().service(Reuse.class).seal(site);
            return print(new Listing(List.of(Row.of(report))));
        }
    }
}
