package dev.tensite.bench.targets;

import dev.tensite.TensiteException;
import dev.tensite.bench.Markdown;
import dev.tensite.commands.report.Terminal;
import java.io.IOException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Prints Markdown tables row by row as they are measured, and keeps the score. One failed row does not end the run. */
final class Sheet {
    /** Measures and prints some rows. */
    @FunctionalInterface
    interface Rows {
        void measure() throws IOException, InterruptedException;
    }

    private final PrintStream out;
    private final List<String> failures = new ArrayList<>();
    private String unprintedHeader = "";
    private int judged;
    private int met;

    Sheet(PrintStream out) {
        this.out = out;
    }

    /** Starts a table, which is left out if it gets no rows. */
    void table(String... titles) {
        unprintedHeader = "\n" + Markdown.header(titles);
    }

    void row(Object... cells) {
        out.print(unprintedHeader + Markdown.row(cells));
        unprintedHeader = "";
    }

    /** A row that ends in a figure, its target and whether it meets that. */
    void judge(Target target, double figure, Object... leading) {
        judged++;
        met += target.isMetBy(figure) ? 1 : 0;
        Stream<Object> judgement = Stream.of("**" + target.show(figure) + "**", target, target.verdict(figure));
        row(Stream.concat(Stream.of(leading), judgement).toArray());
    }

    void attempt(String name, Rows rows) throws IOException, InterruptedException {
        try {
            rows.measure();
        } catch (TensiteException failure) {
            failures.add(name + ": " + failure.getMessage());
        }
    }

    boolean isEmpty() {
        return judged == 0 && failures.isEmpty();
    }

    /** Prints the score and the failures, and returns whether there were none. A missed target is no failure. */
    boolean finish() {
        out.println("\nTargets met: " + met + " of " + judged + ".");
        failures.forEach(failure -> out.println("\nFailed, and not counted: " + Terminal.escape(failure)));
        return failures.isEmpty();
    }
}
