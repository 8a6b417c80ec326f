package dev.tensite.shell.session;

import dev.tensite.commands.report.Terminal;
import dev.tensite.shell.scope.TensiteScope;
import java.io.File;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.felix.gogo.runtime.CommandNotFoundException;
import org.apache.felix.gogo.runtime.SyntaxError;
import org.apache.felix.service.command.CommandProcessor;
import org.apache.felix.service.command.CommandSession;
import org.apache.felix.service.command.Converter;
import org.jspecify.annotations.Nullable;

/**
 * A session in this runtime's Gogo. Each statement gets a session of Gogo's to itself, and only the variables and the
 * folder carry over, because an interrupt can close the streams of such a session for good.
 */
final class GogoSession implements Session {
    private static final int FAILED = 1;
    private static final int BAD_USAGE = 2;

    /** Where Felix's {@code cd} keeps the folder, apart from Gogo's own. */
    private static final String FELIX_FOLDER = "_cwd";

    private final CommandProcessor processor;
    private final TensiteScope scope;
    private final Map<String, Object> variables = new HashMap<>();
    private Path folder;
    private @Nullable Thread running;

    GogoSession(CommandProcessor processor, TensiteScope scope, Path folder, String site) {
        this.processor = processor;
        this.scope = scope;
        this.folder = folder;
        // Where two scopes have one name, as with install, a bare name means the checked one.
        variables.put("SCOPE", TensiteScope.NAME + ":*");
        variables.put(TensiteScope.SITE, site);
        variables.put(FELIX_FOLDER, folder.toFile());
    }

    @Override
    public int execute(String script, PrintWriter out, PrintWriter err) {
        runOn(Thread.currentThread());
        try {
            for (String statement : Statements.in(script)) {
                int status = Statements.isExit(statement) ? EXIT : run(statement, out, err);
                if (status != 0) {
                    return status;
                }
            }
            return 0;
        } catch (SyntaxError e) {
            return complain(err, "cannot read the command: " + e.getMessage(), BAD_USAGE);
        } catch (CommandNotFoundException e) {
            return complain(err, "there is no command \"" + e.getCommand() + "\"; see `help`", BAD_USAGE);
        } catch (InterruptedException _) {
            return complain(err, "interrupted", FAILED);
        } catch (IllegalArgumentException e) {
            return complain(err, String.valueOf(e.getMessage()), BAD_USAGE);
        } catch (Exception e) {
            return complain(err, e.toString(), FAILED);
        } finally {
            runOn(null);
            // An interrupt that came too late was for this script, not for what the thread does next.
            boolean _ = Thread.interrupted();
        }
    }

    private int run(String statement, PrintWriter out, PrintWriter err) throws Exception {
        try (TextSink results = new TextSink(out);
                TextSink notes = new TextSink(err);
                CommandSession gogo = processor.createSession(InputStream.nullInputStream(), results, notes)) {
            variables.forEach(gogo::put);
            gogo.currentDir(folder);
            Object result = gogo.execute(statement);
            Object status = gogo.put(TensiteScope.STATUS, null);
            remember(gogo);
            String text =
                    result == null ? "" : gogo.format(result, Converter.INSPECT).toString();
            if (Statements.felixFailed(statement, text)) {
                return complain(err, text.strip(), FAILED);
            }
            out.print(Terminal.text(text.replace("\t", "    ").lines()));
            out.flush();
            return status instanceof Integer number ? number : 0;
        }
    }

    private void remember(CommandSession gogo) {
        folder = gogo.get(FELIX_FOLDER) instanceof File moved ? moved.toPath() : folder;
        variables.clear();
        for (Object name : (Set<?>) gogo.get(".variables")) {
            variables.put(name.toString(), gogo.get(name.toString()));
        }
    }

    private static int complain(PrintWriter err, String message, int status) {
        err.println("tensite: " + Terminal.escape(message));
        err.flush();
        return status;
    }

    @Override
    public List<String> complete(List<String> words) {
        InputStream nothing = InputStream.nullInputStream();
        try (CommandSession gogo =
                processor.createSession(nothing, OutputStream.nullOutputStream(), OutputStream.nullOutputStream())) {
            gogo.currentDir(folder);
            return scope.complete(gogo, words);
        }
    }

    private synchronized void runOn(@Nullable Thread thread) {
        running = thread;
    }

    @Override
    public synchronized void interrupt() {
        if (running != null) {
            running.interrupt();
        }
    }

    @Override
    public void close() {
        interrupt();
    }
}
