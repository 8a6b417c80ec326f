package dev.tensite.commands.call;

import dev.tensite.commands.report.Figures;
import dev.tensite.commands.report.Leg;
import dev.tensite.commands.report.Report;
import dev.tensite.commands.report.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The times of a model's calls. {@code byOp} is empty unless it was asked for. */
public record BenchReport(
        String model,
        String site,
        List<Leg> route,
        long calls,
        double firstMs,
        double minMs,
        double p50Ms,
        double p99Ms,
        List<OperationTime> byOp)
        implements Report {
    @Override
    public List<String> lines() {
        List<String> lines = new ArrayList<>(Leg.describe(route, new Table())
                .row("calls", calls)
                .row("first", Figures.brief(firstMs) + " ms")
                .row("min", Figures.brief(minMs) + " ms")
                .row("p50", Figures.brief(p50Ms) + " ms")
                .row("p99", Figures.brief(p99Ms) + " ms")
                .lines());
        if (!byOp.isEmpty()) {
            Table table = new Table().row("SHARE", "MS", "COUNT", "OPERATION", "KERNEL");
            for (OperationTime row : byOp) {
                String share = String.format(Locale.ROOT, "%4.1f%%", 100 * row.share());
                table.row(share, Figures.brief(row.ms()), Figures.brief(row.count()), row.operation(), row.kernel());
            }
            lines.add("");
            lines.addAll(table.lines());
        }
        return lines;
    }
}
