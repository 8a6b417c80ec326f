package dev.tensite.shell.scope;

import dev.tensite.commands.report.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.felix.service.command.CommandSession;
import org.apache.felix.service.command.Function;
import picocli.CommandLine;

/** {@code help}: the commands in a table, or the usage of one. */
record Help(Catalog catalog) implements Function {
    private static final String GREP = "Keeps the lines that match, as in `metrics | grep fallback`.";

    /** Every command that Gogo has, as {@code scope:name}. */
    static List<String> allCommands(CommandSession session) {
        return ((Set<?>) session.get(".commands"))
                .stream().map(Object::toString).sorted().toList();
    }

    @Override
    public Object execute(CommandSession session, List<Object> arguments) throws Exception {
        if (arguments.isEmpty()) {
            return overview(session);
        }
        String word = String.valueOf(arguments.getFirst());
        Optional<String> own = catalog.find(word);
        if (own.isPresent()) {
            return catalog.parser(own.get()).setUsageHelpWidth(100).getUsageMessage(CommandLine.Help.Ansi.OFF);
        }
        return switch (word) {
            case "grep" -> "Usage: grep REGEX\n" + GREP;
            case "help", "exit", "quit" -> overview(session);
            default -> foreign(session, word);
        };
    }

    private static Object foreign(CommandSession session, String word) throws Exception {
        boolean known = allCommands(session).stream().anyMatch(name -> name.equals(word) || name.endsWith(":" + word));
        if (!known || !(session.get("felix:help") instanceof Function felix)) {
            throw new IllegalArgumentException("there is no help on \"" + word + "\"; see `help`");
        }
        return felix.execute(session, new ArrayList<>(List.of(word)));
    }

    private String overview(CommandSession session) {
        Table table = new Table();
        catalog.names().forEach(name -> table.row(name, catalog.summary(name)));
        table.row("grep", GREP).row("help", "With a command's name, shows its options.");
        table.row("exit", "Leaves the shell. A runtime that it was attached to keeps running.");
        Map<String, List<String>> scopes = new TreeMap<>();
        for (String command : allCommands(session)) {
            String[] parts = command.split(":", 2);
            scopes.computeIfAbsent(parts[0], _ -> new ArrayList<>()).add(parts[1]);
        }
        scopes.remove(TensiteScope.NAME);
        Table others = new Table();
        scopes.forEach((scope, names) -> others.row(scope + ":", String.join(" ", names)));
        return String.join("\n", table.lines()) + "\n\n" + String.join("\n", others.lines());
    }
}
