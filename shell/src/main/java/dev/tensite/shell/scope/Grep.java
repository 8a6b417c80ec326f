package dev.tensite.shell.scope;

import dev.tensite.commands.report.Terminal;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.felix.service.command.CommandSession;
import org.apache.felix.service.command.Function;
import org.apache.felix.service.command.Process;
import org.jspecify.annotations.Nullable;

/** {@code grep REGEX}, without which a pipe would have nowhere to go. */
final class Grep implements Function {
    @Override
    public @Nullable Object execute(CommandSession session, List<Object> arguments) {
        if (arguments.size() != 1) {
            throw new IllegalArgumentException("grep takes one regular expression, and its lines from a pipe");
        }
        Predicate<String> wanted =
                Pattern.compile(String.valueOf(arguments.getFirst())).asPredicate();
        Process process = Process.Utils.current();
        new BufferedReader(new InputStreamReader(process.in(), StandardCharsets.UTF_8))
                .lines()
                .filter(wanted)
                .map(Terminal::escape)
                .forEach(process.out()::println);
        return null;
    }
}
