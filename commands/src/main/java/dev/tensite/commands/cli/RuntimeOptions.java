package dev.tensite.commands.cli;

import dev.tensite.core.settings.Settings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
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
            // Other settings may be declared by the bundles.
            Stream.of(Settings.INSTALL_TIMEOUT_S.key(), Settings.INSTALL_CASES_PERCENT.key())
                    .filter(settings::containsKey)
                    .forEach(key -> host.runtime().configure(Map.of(key, settings.get(key))));
            host.installer().accept(bundles);
        }
        if (!settings.isEmpty()) {
            host.runtime().configure(settings);
        }
    }
}
