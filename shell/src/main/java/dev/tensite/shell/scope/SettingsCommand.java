package dev.tensite.shell.scope;

import dev.tensite.BadRequestException;
import dev.tensite.TensorRuntime;
import dev.tensite.commands.cli.ReportingCommand;
import dev.tensite.commands.report.Report;
import dev.tensite.commands.report.Table;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "settings", description = "Shows the settings, or changes some: all of them or none.")
final class SettingsCommand extends ReportingCommand {
    record Listing(Map<String, String> settings) implements Report {
        @Override
        public List<String> lines() {
            Table table = new Table().row("SETTING", "VALUE");
            settings.forEach((key, value) -> table.row(key, value));
            return table.lines();
        }
    }

    @Parameters(paramLabel = "KEY[=VALUE]", arity = "0..*", description = "A setting to show, or to change.")
    List<String> words = new ArrayList<>();

    @Override
    public Integer call() {
        TensorRuntime runtime = host().runtime();
        Set<String> known = runtime.settings().keySet();
        Set<String> named = new HashSet<>();
        Map<String, String> changes = new LinkedHashMap<>();
        for (String word : words) {
            String[] sides = word.split("=", 2);
            if (!known.contains(sides[0])) {
                throw new BadRequestException("there is no setting \"" + sides[0] + "\"; `settings` lists them, and"
                        + " `settings KEY=VALUE` changes one");
            }
            named.add(sides[0]);
            if (sides.length == 2) {
                changes.put(sides[0], sides[1]);
            }
        }
        runtime.configure(changes);
        Map<String, String> shown = new TreeMap<>(runtime.settings());
        if (!named.isEmpty()) {
            shown.keySet().retainAll(named);
        }
        return print(new Listing(shown));
    }
}
