package dev.tensite.shell;

import dev.tensite.commands.cli.Shell;
import dev.tensite.shell.control.RemoteSession;
import dev.tensite.shell.session.Session;
import dev.tensite.shell.session.Sessions;
import java.io.BufferedReader;
import java.io.Console;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** What {@code tensite shell} does. */
@Component(service = Shell.class)
public final class ShellFront implements Shell {
    private final Sessions sessions;

    @Activate
    public ShellFront(@Reference Sessions sessions) {
        this.sessions = sessions;
    }

    @Override
    @SuppressWarnings("SystemConsoleNull") // Since Java 25 it is null again when there is no terminal.
    public int run(@Nullable String script, @Nullable Path socket, String site, PrintWriter out, PrintWriter err) {
        Path folder = Path.of("").toAbsolutePath();
        try (Session session =
                socket == null ? sessions.open(folder, site) : RemoteSession.connect(socket, folder, site)) {
            if (script != null) {
                return runAll(session, Stream.of(script), out, err);
            }
            Console console = System.console();
            if (console == null || !console.isTerminal()) {
                BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
                return runAll(session, input.lines(), out, err);
            }
            Prompt.converse(session, out, err);
            return 0;
        }
    }

    private static int runAll(Session session, Stream<String> lines, PrintWriter out, PrintWriter err) {
        int status = lines.mapToInt(line -> session.execute(line, out, err))
                .filter(each -> each != 0)
                .findFirst()
                .orElse(0);
        return status == Session.EXIT ? 0 : status;
    }
}
