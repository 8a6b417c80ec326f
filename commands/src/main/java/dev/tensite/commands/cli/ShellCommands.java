package dev.tensite.commands.cli;

import dev.tensite.Model;
import dev.tensite.TensorRuntime;
import dev.tensite.core.model.ModelFormat;
import dev.tensite.core.model.OpenModels;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.osgi.framework.BundleContext;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Runs commands for the shell: the command line's own, and the shell's further ones in the same manner. */
@Component(service = ShellCommands.class)
public final class ShellCommands {
    private static final Set<String> NOT_SHARED = Set.of("demo", "serve", "shell", "help");

    /** These would change a live runtime for good, as the side effect of one command. */
    private static final List<String> START_UP_OPTIONS = List.of("--bundle", "--set", "--telemetry");

    private final Framework framework;

    @Activate
    public ShellCommands(
            @Reference TensorRuntime runtime,
            @Reference ModelFormat format,
            @Reference OpenModels models,
            BundleContext context) {
        this.framework = new Framework(runtime, format, models, context);
    }

    /** The classes of the command line's commands that make sense in a shell. */
    public static List<Class<?>> shared() {
        return Stream.of(RootCommand.class.getAnnotation(Command.class).subcommands())
                .filter(type ->
                        !NOT_SHARED.contains(type.getAnnotation(Command.class).name()))
                .toList();
    }

    /** The parser of a {@link ReportingCommand}, or of its class, with the options that it has in a shell. */
    public static CommandLine parser(Object command) {
        CommandLine parser = new CommandLine(command);
        CommandSpec spec = parser.getCommandSpec();
        START_UP_OPTIONS.stream().map(spec::findOption).filter(Objects::nonNull).forEach(spec::remove);
        spec.addOption(OptionSpec.builder("--verbose")
                .order(99)
                .description("Shows stack traces.")
                .build());
        spec.addOption(OptionSpec.builder("-h", "--help")
                .order(100)
                .usageHelp(true)
                .description("Shows this help.")
                .build());
        return parser;
    }

    /** The names of the models that are open in the runtime. */
    public List<String> modelNames() {
        return framework.models().list().stream().map(Model::name).toList();
    }

    /** Runs a command with file names relative to a folder, and returns its exit status. */
    public int execute(CommandLine parser, List<String> arguments, Path folder, PrintWriter out, PrintWriter err) {
        Host host = new Host(framework, folder);
        RootCommand root = new RootCommand(host, out, err);
        parser.<ReportingCommand>getCommand().root = root;
        root.verbose = arguments.contains("--verbose");
        parser.registerConverter(Path.class, text -> host.resolve(Path.of(text)));
        return root.execute(parser, arguments.toArray(String[]::new));
    }
}
