package dev.tensite.commands.call;

import dev.tensite.Model;
import dev.tensite.Result;
import dev.tensite.Tensor;
import dev.tensite.commands.report.Elements;
import dev.tensite.commands.report.Figures;
import dev.tensite.commands.report.Leg;
import dev.tensite.commands.report.Report;
import dev.tensite.commands.report.Table;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One call: where it ran, how long it took, and a summary of each output. */
public record RunReport(String model, String site, List<Leg> route, double timeMs, List<Output> outputs)
        implements Report {
    private static final int ELEMENTS_SHOWN = 6;

    public static RunReport of(Model model, Result result, long nanos) {
        List<Output> outputs = result.names().stream()
                .map(name -> Output.of(name, result.get(name)))
                .toList();
        return new RunReport(
                model.name(), result.route().site(), Leg.of(result.route()), Figures.millis(nanos), outputs);
    }

    @Override
    public List<String> lines() {
        List<String> lines = new ArrayList<>();
        outputs.forEach(output -> lines.addAll(output.lines()));
        lines.add("");
        lines.addAll(Leg.describe(route, new Table())
                .row("time", Figures.brief(timeMs) + " ms")
                .lines());
        return lines;
    }

    /** The statistics cover the finite elements, and are null if there is none. */
    record Output(
            String name,
            String type,
            List<Integer> shape,
            @Nullable Double min,
            @Nullable Double max,
            @Nullable Double mean,
            long nonFinite,
            List<String> first) {
        static Output of(String name, Tensor tensor) {
            DoubleSummaryStatistics finite = Arrays.stream(Elements.doubles(tensor))
                    .filter(Double::isFinite)
                    .summaryStatistics();
            boolean any = finite.getCount() > 0;
            return new Output(
                    name,
                    tensor.elementType().name(),
                    IntStream.of(tensor.shape()).boxed().toList(),
                    any ? finite.getMin() : null,
                    any ? finite.getMax() : null,
                    any && Double.isFinite(finite.getAverage()) ? finite.getAverage() : null,
                    tensor.size() - finite.getCount(),
                    Elements.first(tensor, ELEMENTS_SHOWN));
        }

        List<String> lines() {
            List<String> lines = new ArrayList<>();
            lines.add(name + ": " + type + shape.toString().replace(" ", ""));
            long size = shape.stream().mapToLong(extent -> extent).reduce(1, (a, b) -> a * b);
            if (size > 0) {
                lines.add("  " + String.join(", ", first) + (size > first.size() ? ", ..." : ""));
            }
            if (size > 1 && min != null && max != null && mean != null) {
                lines.add("  min " + Figures.brief(min) + ", max " + Figures.brief(max) + ", mean "
                        + Figures.brief(mean));
            }
            if (nonFinite > 0) {
                lines.add("  " + Figures.count(nonFinite, "element") + " NaN or infinite");
            }
            return lines;
        }
    }
}
