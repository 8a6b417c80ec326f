package dev.tensite.formats.onnx.graph;

import dev.tensite.Dimension;
import dev.tensite.Port;
import dev.tensite.formats.onnx.file.DataTypes;
import dev.tensite.formats.onnx.wire.GraphProto;
import dev.tensite.formats.onnx.wire.ShapeProto;
import dev.tensite.formats.onnx.wire.TypeProto;
import dev.tensite.formats.onnx.wire.ValueInfoProto;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Reads the signature of a graph. */
public final class Ports {
    private Ports() {}

    /** The required inputs, then as optional ones those that have an initialiser, which old exporters list first. */
    public static List<Port> inputs(GraphProto graph) {
        Set<String> initialised = new HashSet<>();
        graph.getInitializerList().forEach(tensor -> initialised.add(tensor.getName()));
        graph.getSparseInitializerList()
                .forEach(tensor -> initialised.add(tensor.getValues().getName()));
        return graph.getInputList().stream()
                .map(input -> initialised.contains(input.getName()) ? of(input).asOptional() : of(input))
                .sorted(Comparator.comparing(Port::isOptional))
                .toList();
    }

    public static List<Port> outputs(GraphProto graph) {
        return graph.getOutputList().stream().map(Ports::of).toList();
    }

    private static Port of(ValueInfoProto value) {
        TypeProto.Dense type = value.getType().getTensorType();
        Port named = Port.named(value.getName());
        Port typed =
                DataTypes.find(type.getElemType()).map(named::withElementType).orElse(named);
        if (!type.hasShape()) {
            return typed;
        }
        return typed.withDimensions(
                type.getShape().getDimList().stream().map(Ports::dimension).toList());
    }

    /** Exporters write 0 and -1 for an extent that they do not know. */
    private static Dimension dimension(ShapeProto.Axis axis) {
        if (axis.getDimValue() > 0 && axis.getDimValue() <= Integer.MAX_VALUE) {
            return Dimension.of((int) axis.getDimValue());
        }
        return axis.getDimParam().isEmpty() ? Dimension.any() : Dimension.named(axis.getDimParam());
    }
}
