package dev.tensite.spark;

import dev.tensite.BadRequestException;
import dev.tensite.Dimension;
import dev.tensite.Model;
import dev.tensite.Port;
import dev.tensite.RunOptions;
import dev.tensite.Tensor;
import dev.tensite.TensorType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds, on the driver, the inputs and outputs of a model that become columns. */
final class Signature {
    private Signature() {}

    /** The required inputs, and the optional ones that were named. */
    static List<Port> inputs(Model model, Set<String> named, boolean batchAxis) {
        named.forEach(name -> find(model.inputs(), name, "input"));
        List<Port> inputs = model.inputs().stream()
                .filter(port -> !port.isOptional() || named.contains(port.name()))
                .toList();
        if (inputs.isEmpty()) {
            throw new BadRequestException("model \"" + model.name() + "\" has no input that a column could feed");
        }
        for (Port port : inputs) {
            if (port.elementType().isEmpty()) {
                throw new BadRequestException("input \"" + port.name()
                        + "\" has no element type; in a formula, give it one with Port.withElementType");
            }
            if (batchAxis && port.dimensions().filter(List::isEmpty).isPresent()) {
                throw noBatchAxis("input \"" + port.name() + "\" is a scalar");
            }
        }
        return inputs;
    }

    static List<OutputColumn> outputs(Model model, Map<String, String> columns, boolean batchAxis) {
        List<Port> wanted = columns.isEmpty()
                ? model.outputs()
                : columns.keySet().stream()
                        .map(name -> find(model.outputs(), name, "output"))
                        .toList();
        List<OutputColumn> outputs = new ArrayList<>();
        for (Port port : wanted) {
            Port declared = isDeclared(port) ? port : declareByTrial(model, port);
            int rank = declared.dimensions().orElseThrow().size();
            if (batchAxis && rank == 0) {
                throw noBatchAxis("output \"" + port.name() + "\" is a scalar");
            }
            outputs.add(new OutputColumn(
                    port.name(),
                    columns.getOrDefault(port.name(), port.name()),
                    Cell.holding(declared.elementType().orElseThrow()),
                    batchAxis ? rank - 1 : rank));
        }
        return List.copyOf(outputs);
    }

    /**
     * Refuses a port that has the batch on a later axis, as a recurrent network's state does. Where its first extent
     * happened to be the number of rows, nothing would fail, and rows would get parts of each other's answers.
     */
    static void requireBatchFirst(Model model, List<Port> inputs, List<OutputColumn> outputs) {
        Set<Dimension> batch = inputs.stream()
                .flatMap(port -> port.dimensions().orElse(List.of()).stream().limit(1))
                .filter(dimension -> dimension.name().isPresent())
                .collect(Collectors.toSet());
        Stream<Port> appended = outputs.stream().map(output -> find(model.outputs(), output.name(), "output"));
        for (Port port : Stream.concat(inputs.stream(), appended).toList()) {
            List<Dimension> dimensions = port.dimensions().orElse(List.of());
            if (dimensions.stream().anyMatch(batch::contains) && !batch.contains(dimensions.getFirst())) {
                throw noBatchAxis(port + " has the batch on a later axis");
            }
        }
    }

    static BadRequestException noBatchAxis(String cause) {
        return new BadRequestException(
                cause + ", so rows cannot be batched along the first axis; use SparkModel.Builder.withoutBatchAxis");
    }

    private static boolean isDeclared(Port port) {
        return port.elementType().isPresent() && port.dimensions().isPresent();
    }

    /** Spark needs a column's type before it has seen a row, and a formula's outputs seldom declare one. */
    private static Port declareByTrial(Model model, Port output) {
        String advice = "output \"" + output.name() + "\" declares no type and rank, which its column needs; declare"
                + " them in the model, or with Port.withElementType and withDimensions in a formula around it";
        Map<String, Tensor> zeros = new HashMap<>();
        for (Port input : model.inputs()) {
            if (isDeclared(input)) {
                int[] shape = input.dimensions().orElseThrow().stream()
                        .mapToInt(dimension -> dimension.extent().orElse(1))
                        .toArray();
                zeros.put(
                        input.name(),
                        Tensor.zeros(TensorType.of(input.elementType().orElseThrow(), shape)));
            }
        }
        try {
            RunOptions onlyThis = RunOptions.builder().outputs(output.name()).build();
            Tensor sample = model.run(zeros, onlyThis).get(0);
            return output.withElementType(sample.elementType())
                    .withDimensions(Collections.nCopies(sample.rank(), Dimension.any()));
        } catch (BadRequestException refusal) {
            throw new BadRequestException(advice + " (a trial on zeros failed: " + refusal.getMessage() + ")", refusal);
        }
    }

    private static Port find(List<Port> ports, String name, String kind) {
        return ports.stream()
                .filter(port -> port.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new BadRequestException(
                        "the model has no " + kind + " \"" + name + "\"; its " + kind + "s are " + ports));
    }
}
