package dev.tensite.bench;

import dev.tensite.commands.report.Figures;
import dev.tensite.commands.report.Terminal;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The lines of a Markdown table. */
public final class Markdown {
    private Markdown() {}

    public static String header(String... titles) {
        return row((Object[]) titles) + "|---".repeat(titles.length) + "|\n";
    }

    public static String row(Object... cells) {
        return Stream.of(cells)
                .map(cell -> Terminal.escape(cell.toString()).replace("|", "\\|"))
                .collect(Collectors.joining(" | ", "| ", " |\n"));
    }

    public static String millis(long nanos) {
        return Figures.brief(Figures.millis(nanos));
    }
}
