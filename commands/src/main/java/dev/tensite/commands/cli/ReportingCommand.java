package dev.tensite.commands.cli;

import dev.tensite.commands.report.Report;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

/** A command whose result is a {@link Report}. */
@Command(sortOptions = false, sortSynopsis = false, abbreviateSynopsis = true)
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public abstract class ReportingCommand implements Callable<Integer> {
    @ParentCommand
    RootCommand root;

    @Option(names = "--json", order = 98, description = "Prints the result as one JSON document.")
    boolean json;

    protected final Host host() {
        return root.host();
    }

    /** Prints the report, and returns the status of a command that is done. */
    protected final int print(Report report) {
        root.print(json ? report.toJson() : report.toText());
        return RootCommand.DONE;
    }
}
