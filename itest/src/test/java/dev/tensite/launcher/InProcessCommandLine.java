package dev.tensite.launcher;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.spi.ToolProvider;

/** The command line's framework, kept for many commands, since starting a JVM for each would take minutes. */
public final class InProcessCommandLine implements AutoCloseable {
    private final Container container = new Container(Container.defaultStorage(), Container.Purpose.COMMAND_LINE);
    private final ToolProvider commands = Main.startCommands(container);

    public record Outcome(int status, String out, String err) {}

    public Outcome run(String... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status = run(out, err, arguments);
        return new Outcome(status, out.toString(), err.toString());
    }

    /** For a command whose output is wanted while it runs. */
    public int run(StringWriter out, StringWriter err, String... arguments) {
        return commands.run(new PrintWriter(out), new PrintWriter(err), arguments);
    }

    @Override
    public void close() {
        container.close();
    }
}
