package dev.tensite.commands.cli;

import dev.tensite.BadRequestException;
import dev.tensite.TensiteException;
import dev.tensite.UnsupportedException;
import dev.tensite.commands.report.Terminal;
import java.io.PrintWriter;
import java.nio.file.InvalidPathException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** Dispatches to a command, and turns whatever goes wrong into one line and an exit status. */
@Command(
        name = "tensite",
        description = "Runs tensor programs, above all ONNX models, on the JVM.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {
            DemoCommand.class,
            RunCommand.class,
            InspectCommand.class,
            CheckCommand.class,
            BenchCommand.class,
            SitesCommand.class,
            SelftestCommand.class,
            ProfileCommand.class,
            ExplainCommand.class,
            CompletionCommand.class,
            ShellCommand.class,
            ServeCommand.class
        },
        exitCodeListHeading = "Exit status:%n",
        exitCodeList = {"0:Done.", "1:The work or a check failed.", "2:Bad usage or input."})
final class RootCommand {
    static final int DONE = 0;
    static final int FAILED = 1;
    static final int BAD_INPUT = 2;
    private static final int HELP_WIDTH = 100;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            order = 100,
            description = "Shows this help.")
    boolean help;

    @Option(names = "--version", versionHelp = true, description = "Shows the version.")
    boolean version;

    @Option(
            names = "--verbose",
            scope = ScopeType.INHERIT,
            order = 99,
            description = "Shows debug logs and stack traces.")
    boolean verbose;

    private final Host host;
    private final PrintWriter out;
    private final PrintWriter err;

    RootCommand(Host host, PrintWriter out, PrintWriter err) {
        this.host = host;
        this.out = out;
        this.err = err;
    }

    int execute(String... arguments) {
        CommandLine parser = new CommandLine(this);
        parser.getCommandSpec().version("tensite " + host.version());
        if (arguments.length == 0) {
            parser.setUsageHelpWidth(HELP_WIDTH).usage(err);
            return BAD_INPUT;
        }
        return execute(parser, arguments);
    }

    int execute(CommandLine parser, String[] arguments) {
        parser.setOut(out)
                .setErr(err)
                .setExpandAtFiles(false)
                .setUsageHelpWidth(HELP_WIDTH)
                .setParameterExceptionHandler((mistake, _) -> reportUsage(mistake))
                .setExecutionExceptionHandler((failure, _, _) -> report(failure));
        int status;
        try (host) {
            status = parser.execute(arguments);
        } catch (TensiteException | VirtualMachineError | LinkageError failure) {
            status = report(failure);
        }
        if (out.checkError()) {
            note("cannot write to standard output");
            return FAILED;
        }
        return status;
    }

    Host host() {
        return host;
    }

    PrintWriter out() {
        return out;
    }

    PrintWriter err() {
        return err;
    }

    /** Writes results, which must have been escaped. */
    void print(String text) {
        out.print(text);
        out.flush();
    }

    /** Tells the user something that is no result. */
    void note(String line) {
        err.println("tensite: " + Terminal.escape(line));
        err.flush();
    }

    private int reportUsage(ParameterException mistake) {
        note(String.valueOf(mistake.getMessage()));
        UnmatchedArgumentException.printSuggestions(mistake, err);
        note("see `" + mistake.getCommandLine().getCommandSpec().qualifiedName() + " --help`");
        return BAD_INPUT;
    }

    private int report(Throwable failure) {
        note(
                switch (failure) {
                    case TensiteException _, InvalidPathException _ -> String.valueOf(failure.getMessage());
                    case InterruptedException _ -> "interrupted";
                    case OutOfMemoryError _ ->
                        "out of memory (" + failure.getMessage() + "); allow more, as in JAVA_OPTS=-Xmx8g";
                    default -> "unexpected " + failure + (verbose ? "" : "; --verbose shows where");
                });
        if (verbose) {
            err.print(Terminal.stackTrace(failure));
            err.flush();
        }
        return switch (failure) {
            case BadRequestException _, UnsupportedException _, InvalidPathException _ -> BAD_INPUT;
            default -> FAILED;
        };
    }
}
