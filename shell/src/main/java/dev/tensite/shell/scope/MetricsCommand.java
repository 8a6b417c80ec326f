package dev.tensite.shell.scope;

import dev.tensite.admin.Telemetry;
import dev.tensite.commands.cli.ReportingCommand;
import dev.tensite.commands.report.Report;
import java.util.List;
import picocli.CommandLine.Command;

@Command(name = "metrics", description = "Prints the metrics in Prometheus's text format.")
final class MetricsCommand extends ReportingCommand {
    record Scrape(List<String> lines) implements Report {}

    @Override
    public Integer call() {
        return print(new Scrape(
                host().runtime().service(Telemetry.class).metrics().lines().toList()));
    }
}
