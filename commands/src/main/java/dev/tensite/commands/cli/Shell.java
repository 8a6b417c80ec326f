package dev.tensite.commands.cli;

import java.io.PrintWriter;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The service through which {@code tensite shell} reaches the shell's bundle. */
public interface Shell {
    /**
     * Runs commands, and returns an exit status.
     *
     * @param script the commands; without it they come from standard input
     * @param socket the control socket of another runtime; without it they run in this one
     * @param site the default of the commands' {@code --site}
     */
    int run(@Nullable String script, @Nullable Path socket, String site, PrintWriter out, PrintWriter err);
}
