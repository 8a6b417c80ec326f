package dev.tensite.commands.cases;

import dev.tensite.BadRequestException;
import dev.tensite.Model;
import dev.tensite.Port;
import dev.tensite.Result;
import dev.tensite.Tensor;
import dev.tensite.commands.report.Figures;
import dev.tensite.formats.tensor.TensorFiles;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;

/** The inputs and expected outputs of one call: {@code input_K.pb} and {@code output_K.pb} in a folder. */
public record DataSet(Path folder) {
    public String name() {
        return String.valueOf(folder.getFileName());
    }

    /** Binds each file to the input that it names or, failing that, to the required input at its position. */
    public Map<String, Tensor> inputs(Model model) {
        List<String> names = model.inputs().stream().map(Port::name).toList();
        List<String> required = model.inputs().stream()
                .filter(port -> !port.isOptional())
                .map(Port::name)
                .toList();
        Map<String, Tensor> inputs = new LinkedHashMap<>();
        NumberedFiles.in(folder, "input_", ".pb").forEach((position, file) -> {
            Map.Entry<String, Tensor> stored = read(file);
            boolean named = names.contains(stored.getKey());
            if (!named && position >= required.size()) {
                throw new BadRequestException(file + " matches no input: the model has " + names);
            }
            inputs.put(named ? stored.getKey() : required.get(position), stored.getValue());
        });
        return inputs;
    }

    /** Says how the result differs from the expected outputs; empty if they all agree. */
    Optional<String> difference(Result result, Tolerance tolerance) {
        NavigableMap<Integer, Path> files = NumberedFiles.in(folder, "output_", ".pb");
        int outputs = result.names().size();
        if (files.isEmpty() || files.size() != outputs || files.lastKey() != outputs - 1) {
            return Optional.of("the model has " + Figures.count(outputs, "output")
                    + " but the output_K.pb files are numbered " + files.keySet());
        }
        return files.entrySet().stream()
                .flatMap(file -> tolerance
                        .difference(
                                result.get(file.getKey()), read(file.getValue()).getValue())
                        .map(how -> "output \"" + result.names().get(file.getKey()) + "\" " + how)
                        .stream())
                .findFirst();
    }

    private static Map.Entry<String, Tensor> read(Path file) {
        return TensorFiles.read(file).entrySet().iterator().next();
    }
}
