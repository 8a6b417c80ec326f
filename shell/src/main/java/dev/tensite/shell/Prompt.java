package dev.tensite.shell;

import dev.tensite.TensiteException;
import dev.tensite.shell.session.Session;
import java.io.IOError;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import org.jline.reader.Candidate;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.ParsedLine;
import org.jline.reader.UserInterruptException;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jspecify.annotations.Nullable;

/** Reads lines from a person, with editing, history and completion. The history stays in memory. */
final class Prompt {
    private static final int HISTORY_LINES = 1000;

    private Prompt() {}

    static void converse(Session session, PrintWriter out, PrintWriter err) {
        try (Terminal terminal = TerminalBuilder.builder()
                .system(true)
                .providers("ffm,exec")
                .classLoader(Prompt.class.getClassLoader())
                .build()) {
            LineReader reader = LineReaderBuilder.builder()
                    .terminal(terminal)
                    .completer((_, line, candidates) -> complete(session, line, candidates))
                    .variable(LineReader.HISTORY_SIZE, HISTORY_LINES)
                    .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
                    .option(LineReader.Option.INSERT_TAB, false)
                    .build();
            // While a line is read, the reader has its own handler.
            terminal.handle(Terminal.Signal.INT, _ -> session.interrupt());
            err.println("Tensite shell. `help` lists the commands, Tab completes, Ctrl-D leaves.");
            err.flush();
            String line = read(reader);
            while (line != null && session.execute(line, out, err) != Session.EXIT) {
                line = read(reader);
            }
        } catch (IOException e) {
            throw new TensiteException("cannot use this terminal (" + e + "); `shell -c` needs none", e);
        }
    }

    /** Returns null at the end of the input. */
    private static @Nullable String read(LineReader reader) {
        try {
            return reader.readLine("tensite> ");
        } catch (UserInterruptException _) {
            return "";
        } catch (EndOfFileException | IOError | IllegalStateException _) {
            // The other two mean that the terminal is gone, after a hang-up or while the process stops.
            return null;
        }
    }

    private static void complete(Session session, ParsedLine line, List<Candidate> candidates) {
        List<String> words = new ArrayList<>(line.words().subList(0, line.wordIndex()));
        words.add(line.word().substring(0, line.wordCursor()));
        for (String word : session.complete(words)) {
            boolean whole = !word.endsWith("/") && !word.endsWith("=");
            String shown = word.substring(word.lastIndexOf('/', word.length() - 2) + 1);
            candidates.add(new Candidate(word, shown, null, null, null, null, whole));
        }
    }
}
