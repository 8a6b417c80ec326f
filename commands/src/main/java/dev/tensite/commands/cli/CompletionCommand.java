package dev.tensite.commands.cli;

import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.Spec;

@Command(name = "completion", description = "Prints the script that completes commands in bash and zsh.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class CompletionCommand implements Runnable {
    @ParentCommand
    RootCommand root;

    @Spec
    CommandSpec spec;

    @Override
    public void run() {
        root.print(AutoComplete.bash(spec.root().name(), spec.root().commandLine()));
    }
}
