package dev.tensite.commands.report;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Rows of cells in aligned columns. */
public final class Table {
    /** One long cell should not push all other rows apart. */
    private static final int MAX_WIDTH = 60;

    private final List<List<String>> rows = new ArrayList<>();

    public Table row(Object... cells) {
        rows.add(Stream.of(cells).map(cell -> Terminal.escape(cell.toString())).toList());
        return this;
    }

    public List<String> lines() {
        int[] widths = new int[rows.stream().mapToInt(List::size).max().orElse(0)];
        for (List<String> row : rows) {
            for (int column = 0; column < row.size(); column++) {
                widths[column] = Math.clamp(row.get(column).length(), widths[column], MAX_WIDTH);
            }
        }
        return rows.stream().map(row -> pad(row, widths)).toList();
    }

    private static String pad(List<String> row, int[] widths) {
        StringBuilder line = new StringBuilder();
        for (int column = 0; column < row.size(); column++) {
            String cell = row.get(column);
            line.append(cell).repeat(' ', Math.max(0, widths[column] - cell.length()) + 2);
        }
        return line.toString().stripTrailing();
    }
}
