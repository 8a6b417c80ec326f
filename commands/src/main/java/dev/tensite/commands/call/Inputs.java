package dev.tensite.commands.call;

import dev.tensite.BadRequestException;
import dev.tensite.ElementType;
import dev.tensite.Port;
import dev.tensite.Tensor;
import dev.tensite.commands.report.Elements;
import dev.tensite.formats.tensor.TensorFiles;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Collects a model's inputs from files. Which are missing or misnamed is for the model to say when it runs. */
public final class Inputs {
    private final List<Port> ports;
    private final Consumer<String> notices;
    private final Map<String, Tensor> tensors = new LinkedHashMap<>();

    /** Conversions of element types are told to {@code notices}. */
    public Inputs(List<Port> ports, Consumer<String> notices) {
        this.ports = ports;
        this.notices = notices;
    }

    /** Adds every tensor in a file under its name. One that has no name is the model's only input. */
    public void addAll(Path file) {
        TensorFiles.read(file).forEach((name, tensor) -> put(name.isEmpty() ? onlyInput(file) : name, tensor, file));
    }

    /** Adds the input that {@code NAME=FILE} gives, with the file relative to a folder. */
    public void add(String assignment, Path folder) {
        // Names and paths may both hold an equals sign, so the model's names decide where to split.
        int split = ports.stream()
                .map(Port::name)
                .filter(name -> assignment.startsWith(name + "="))
                .mapToInt(String::length)
                .max()
                .orElse(assignment.indexOf('='));
        if (split <= 0 || split == assignment.length() - 1) {
            throw new BadRequestException("--input takes NAME=FILE, not \"" + assignment + "\"");
        }
        String name = assignment.substring(0, split);
        Path file = folder.resolve(assignment.substring(split + 1));
        Map<String, Tensor> stored = TensorFiles.read(file);
        Tensor tensor = stored.size() == 1 ? stored.values().iterator().next() : stored.get(name);
        if (tensor == null) {
            throw new BadRequestException(file + " holds no tensor \"" + name + "\", only " + stored.keySet());
        }
        put(name, tensor, file);
    }

    public Map<String, Tensor> toMap() {
        return Collections.unmodifiableMap(tensors);
    }

    private String onlyInput(Path file) {
        List<String> required = ports.stream()
                .filter(port -> !port.isOptional())
                .map(Port::name)
                .toList();
        if (required.size() != 1) {
            throw new BadRequestException(file + " holds one tensor without a name but the model's inputs are "
                    + required + "; give each as --input NAME=FILE");
        }
        return required.getFirst();
    }

    private void put(String name, Tensor tensor, Path file) {
        if (tensors.containsKey(name)) {
            throw new BadRequestException("input \"" + name + "\" is given twice, the second time in " + file);
        }
        ElementType wanted = ports.stream()
                .filter(port -> port.name().equals(name))
                .findFirst()
                .flatMap(Port::elementType)
                .orElse(tensor.elementType());
        tensors.put(name, wanted.equals(tensor.elementType()) ? tensor : convert(name, tensor, wanted));
    }

    private Tensor convert(String name, Tensor tensor, ElementType wanted) {
        Tensor converted = tensor.cast(wanted);
        if (!tensor.elementType().isFloat() || !wanted.isFloat()) {
            firstChange(tensor, converted).ifPresent(index -> {
                throw new BadRequestException("input \"" + name + "\" is " + tensor.type() + " but the model wants "
                        + wanted + ", which cannot hold the " + Elements.at(tensor, index) + " at "
                        + Elements.position(tensor, index));
            });
        }
        notices.accept("input \"" + name + "\" was converted from " + tensor.elementType() + " to " + wanted);
        return converted;
    }

    /** Doubles show a lost sign or fraction. The way back shows lost low bits, which doubles may lack as well. */
    private static OptionalInt firstChange(Tensor original, Tensor converted) {
        double[] before = Elements.doubles(original);
        double[] after = Elements.doubles(converted);
        long[] exact = original.cast(ElementType.INT64).toLongArray();
        long[] back =
                converted.cast(original.elementType()).cast(ElementType.INT64).toLongArray();
        return IntStream.range(0, before.length)
                .filter(i -> before[i] != after[i] || exact[i] != back[i])
                .findFirst();
    }
}
