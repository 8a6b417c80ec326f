package dev.tensite.shell.scope;

import dev.tensite.commands.cli.ShellCommands;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The commands by name: those of the command line, and those that only a running runtime has a use for. */
final class Catalog {
    private record Entry(Command annotation, Supplier<Object> instance) {}

    private final Map<String, Entry> entries = new TreeMap<>();

    Catalog(ShellModels models) {
        // Given a class, picocli makes the instance.
        ShellCommands.shared().forEach(type -> add(type, () -> type));
        Stream.<Supplier<Object>>of(
                        SiteCommands.Install::new,
                        SiteCommands.Staged::new,
                        SiteCommands.Promote::new,
                        SiteCommands.Drop::new,
                        SiteCommands.RollBack::new,
                        SiteCommands.Remove::new,
                        SiteCommands.Recompile::new,
                        () -> new ModelCommands.Load(models),
                        () -> new ModelCommands.Unload(models),
                        () -> new ModelCommands.Models(models),
                        RoutingCommands.Ledger::new,
                        RoutingCommands.Deopts::new,
                        RoutingCommands.ClearDeopts::new,
                        ReuseCommands.Show::new,
                        ReuseCommands.Seal::new,
                        SettingsCommand::new,
                        TelemetryCommand::new,
                        MetricsCommand::new)
                .forEach(instance -> add(instance.get().getClass(), instance));
    }

    private void add(Class<?> type, Supplier<Object> instance) {
        Command annotation = type.getAnnotation(Command.class);
        entries.put(annotation.name(), new Entry(annotation, instance));
    }

    Set<String> names() {
        return entries.keySet();
    }

    /** The name of the command that a word means, with or without the scope, if it is one of these. */
    Optional<String> find(String word) {
        return Optional.of(word.replaceFirst("^" + TensiteScope.NAME + ":", "")).filter(entries::containsKey);
    }

    String summary(String name) {
        return entry(name).annotation.description()[0];
    }

    /** A new parser, around a new instance of the command. */
    CommandLine parser(String name) {
        return ShellCommands.parser(entry(name).instance.get());
    }

    private Entry entry(String name) {
        return Objects.requireNonNull(entries.get(name), name);
    }
}
