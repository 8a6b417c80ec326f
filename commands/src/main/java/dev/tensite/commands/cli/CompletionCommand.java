package dev.tensite.commands.cli;

import dev.tensite.BadRequestException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.Spec;

@Command(name = "completion", description = "Writes the script that completes commands in bash and zsh.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class CompletionCommand implements Runnable {
    @ParentCommand
    RootCommand root;

    @Spec
    CommandSpec spec;

    @Parameters(arity = "0..1", paramLabel = "FILE", description = "Where to write it; by default, standard output.")
    @Nullable
    Path file;

    @Override
    public void run() {
        String script = AutoComplete.bash(spec.root().name(), spec.root().commandLine());
        if (file == null) {
            root.print(script);
            return;
        }
        try {
            Files.writeString(file, script);
        } catch (IOException failure) {
            throw new BadRequestException("cannot write " + file + " (" + failure + "); name another file", failure);
        }
    }
}
