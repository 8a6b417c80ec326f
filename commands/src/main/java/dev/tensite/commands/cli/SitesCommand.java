package dev.tensite.commands.cli;

import dev.tensite.commands.describe.SitesReport;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "sites", description = "Lists the sites, absent ones with the cause.")
final class SitesCommand extends ReportingCommand {
    @Mixin
    RuntimeOptions options = new RuntimeOptions();

    @Override
    public Integer call() {
        options.configure(root.host());
        return print(SitesReport.of(root.host().runtime()));
    }
}
