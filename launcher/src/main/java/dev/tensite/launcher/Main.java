package dev.tensite.launcher;

import dev.tensite.TensiteException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.osgi.framework.FrameworkUtil;
import org.slf4j.LoggerFactory;

/** The command line's process: starts a framework and hands the arguments to the commands bundle. */
final class Main {
    private static final int FAILED = 1;

    private Main() {}

    static void main(String[] arguments) {
        // Logging starts before the bundle that parses the arguments does.
        boolean verbose =
                Stream.of(arguments).takeWhile(word -> !word.equals("--")).anyMatch("--verbose"::equals);
        configureLogging(verbose);
        int status = FAILED;
        try {
            status = run(arguments);
        } catch (TensiteException failure) {
            System.err.println("tensite: " + failure.getMessage());
            LoggerFactory.getLogger(Main.class).debug("where it failed", failure);
        }
        System.exit(status);
    }

    private static void configureLogging(boolean verbose) {
        Map.of("defaultLogLevel", verbose ? "debug" : "warn", "showThreadName", "false", "showLogName", "false")
                .forEach((key, value) -> System.getProperties().putIfAbsent("org.slf4j.simpleLogger." + key, value));
        // Jetty's debug log is a flood, and holds requests' tokens.
        System.getProperties().putIfAbsent("org.slf4j.simpleLogger.log.org.eclipse.jetty", verbose ? "info" : "error");
    }

    private static int run(String[] arguments) {
        Container container = new Container(Container.defaultStorage(), Container.Purpose.COMMAND_LINE);
        // This serves System.exit and Ctrl-C alike.
        Runtime.getRuntime().addShutdownHook(new Thread(container::close, "tensite-stop"));
        ToolProvider commands = startCommands(container);
        Consumer<Runnable> signals = StopSignals::divertTo;
        offer(container, "signals", signals);
        return commands.run(System.out, System.err, arguments);
    }

    static ToolProvider startCommands(Container container) {
        container.start();
        // This is how --bundle gets the checks that Tensite.Builder.bundle has.
        Consumer<List<Path>> installer = container::add;
        offer(container, "installer", installer);
        Consumer<String> groups = container::require;
        offer(container, "groups", groups);
        return container.service(ToolProvider.class);
    }

    private static void offer(Container container, String role, Consumer<?> ability) {
        container
                .context()
                .registerService(Consumer.class, ability, FrameworkUtil.asDictionary(Map.of("dev.tensite.role", role)));
    }
}
