package dev.tensite.commands.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Option;

/** The options that change the runtime before a command uses it. */
class RuntimeOptions {
    @Option(
            names = "--bundle",
            paramLabel = "JAR",
            order = 12,
            description = "Installs a bundle, such as a site. Repeatable.")
    List<Path> bundles = new ArrayList<>();

    @Option(names = "--set", paramLabel = "KEY=VALUE", order = 13, description = "Changes a setting. Repeatable.")
    Map<String, String> settings = new LinkedHashMap<>();

    final void configure(Host host) {
        if (!bundles.isEmpty()) {
            host.installer().accept(bundles);
        }
        if (!settings.isEmpty()) {
            host.runtime().configure(settings);
        }
    }
}
