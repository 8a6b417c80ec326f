package dev.tensite.commands.cli;

import dev.tensite.BadRequestException;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.Spec;

@Command(
        name = "shell",
        description = "Opens the operator's shell, in a new runtime or a running one.",
        sortOptions = false,
        abbreviateSynopsis = true)
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class ShellCommand implements Callable<Integer> {
    private static final Set<String> WITH_CONNECT = Set.of("-c", "--connect", "--site", "--verbose");

    @ParentCommand
    RootCommand root;

    @Spec
    CommandSpec spec;

    @Option(
            names = "-c",
            paramLabel = "COMMANDS",
            order = 0,
            description = "Runs commands separated by ; and stops at the first that fails.")
    @Nullable
    String script;

    @Option(
            names = "--connect",
            paramLabel = "SOCKET",
            order = 1,
            description = "Attaches to the runtime that was started with --control SOCKET.")
    @Nullable
    Path socket;

    @Mixin
    ServiceOptions service = new ServiceOptions();

    @Mixin
    ComputeOptions compute = new ComputeOptions();

    @Override
    public Integer call() {
        Host host = root.host();
        if (socket == null) {
            service.start(host, compute);
        } else {
            refuseStartUpOptions();
        }
        return host.require("shell", Shell.class).run(script, socket, compute.site, root.out(), root.err());
    }

    private void refuseStartUpOptions() {
        for (OptionSpec option : spec.commandLine().getParseResult().matchedOptions()) {
            if (!WITH_CONNECT.contains(option.longestName())) {
                throw new BadRequestException(option.longestName() + " is for a new runtime and does not go with"
                        + " --connect; in the shell, see `settings`, `install` and `telemetry`");
            }
        }
    }
}
