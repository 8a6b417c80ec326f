package dev.tensite.commands.describe;

import dev.tensite.Dimension;
import dev.tensite.ElementType;
import dev.tensite.Port;
import dev.tensite.commands.report.Report;
import dev.tensite.commands.report.Table;
import dev.tensite.core.model.ModelFormat;
import dev.tensite.core.model.ModelSource;
import dev.tensite.core.model.ModelSummary;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What a model file declares and uses, whether or not Tensite can run it. */
public record ModelReport(
        List<Signature> inputs,
        List<Signature> outputs,
        Map<String, String> metadata,
        Map<String, Integer> operators,
        List<String> unsupported)
        implements Report {
    private static final int METADATA_SHOWN = 100;

    /** In a shape, a number is a fixed extent and a string a name or {@code ?}. Null stands for "not declared". */
    record Signature(
            String name, @Nullable String type, @Nullable List<Object> shape, boolean optional) {
        static Signature of(Port port) {
            return new Signature(
                    port.name(),
                    port.elementType().map(ElementType::name).orElse(null),
                    port.dimensions()
                            .map(axes -> axes.stream().map(Signature::axis).toList())
                            .orElse(null),
                    port.isOptional());
        }

        private static Object axis(Dimension axis) {
            return axis.extent().isPresent() ? axis.extent().getAsInt() : axis.toString();
        }

        String describe() {
            String axes =
                    shape == null ? "..." : shape.stream().map(Object::toString).collect(Collectors.joining(","));
            return Objects.requireNonNullElse(type, "any") + "[" + axes + "]" + (optional ? ", optional" : "");
        }
    }

    public static ModelReport of(Path file, ModelFormat format) {
        ModelSummary summary;
        try (Arena arena = Arena.ofConfined()) {
            summary = format.inspect(ModelSource.of(file, arena));
        }
        return new ModelReport(
                summary.inputs().stream().map(Signature::of).toList(),
                summary.outputs().stream().map(Signature::of).toList(),
                summary.metadata(),
                summary.operators(),
                summary.unsupported());
    }

    @Override
    public List<String> lines() {
        List<String> lines = new ArrayList<>();
        section(
                lines,
                "Inputs",
                inputs.stream()
                        .map(port -> Map.entry(port.name, port.describe()))
                        .toList());
        section(
                lines,
                "Outputs",
                outputs.stream()
                        .map(port -> Map.entry(port.name, port.describe()))
                        .toList());
        section(lines, "Metadata", metadata.entrySet());
        section(lines, "Operators", operators.entrySet());
        lines.add(unsupported.isEmpty() ? "Unsupported: nothing" : "Unsupported");
        unsupported.forEach(reason -> lines.add("  " + reason));
        return lines;
    }

    private static void section(List<String> lines, String title, Collection<? extends Map.Entry<String, ?>> rows) {
        lines.add(rows.isEmpty() ? title + ": none" : title);
        Table table = new Table();
        rows.forEach(row -> table.row("", row.getKey(), shorten(String.valueOf(row.getValue()))));
        lines.addAll(table.lines());
    }

    /** Some exporters put a whole vocabulary into the metadata. The JSON has all of it. */
    private static String shorten(String text) {
        return text.length() <= METADATA_SHOWN ? text : text.substring(0, METADATA_SHOWN) + "...";
    }
}
