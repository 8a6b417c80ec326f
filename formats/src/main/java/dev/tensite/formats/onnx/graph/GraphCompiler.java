package dev.tensite.formats.onnx.graph;

import com.google.protobuf.ByteString;
import dev.tensite.InvalidModelException;
import dev.tensite.Port;
import dev.tensite.TensiteException;
import dev.tensite.Tensor;
import dev.tensite.UnsupportedException;
import dev.tensite.formats.onnx.file.Faults;
import dev.tensite.formats.onnx.file.ModelLimits;
import dev.tensite.formats.onnx.file.TensorDecoder;
import dev.tensite.formats.onnx.wire.AttributeProto;
import dev.tensite.formats.onnx.wire.FunctionProto;
import dev.tensite.formats.onnx.wire.GraphProto;
import dev.tensite.formats.onnx.wire.ModelProto;
import dev.tensite.formats.onnx.wire.NodeProto;
import dev.tensite.formats.onnx.wire.SparseTensorProto;
import dev.tensite.formats.onnx.wire.TensorProto;
import dev.tensite.program.Ints;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Resolves every name, operator and attribute of a model once, so that a trace looks nothing up. Calls of functions
 * are replaced by their bodies, and constant nodes become weights.
 */
final class GraphCompiler {
    private static final int LABEL_LENGTH = 200;

    private final OperatorTable table;
    private final Functions functions;
    private final TensorDecoder decoder;
    private final IdentityHashMap<AttributeProto, Object> decoded = new IdentityHashMap<>();
    private final IdentityHashMap<TensorProto, Tensor> initialisers = new IdentityHashMap<>();
    private final Set<FunctionProto> expanding = Collections.newSetFromMap(new IdentityHashMap<>());
    private final List<@Nullable Tensor> weights = new ArrayList<>();
    private final BitSet fixed = new BitSet();
    private int nodes;
    private long connections;

    /**
     * Where a list of nodes stands.
     *
     * @param arguments the attributes of the call, inside a function
     * @param path the calls that lead here, for labels
     */
    private record Place(Names names, Opsets opsets, Map<String, Argument> arguments, String path, int depth) {
        Place inner(int usedAt) {
            return new Place(new Names(names), opsets, arguments, path, usedAt + 1);
        }
    }

    /** An attribute with the place where it was written, which is where the names in a graph are looked up. */
    private record Argument(AttributeProto attribute, Place place) {}

    GraphCompiler(ModelProto model, OperatorTable table, TensorDecoder decoder) {
        this.table = table;
        this.functions = new Functions(model, table);
        this.decoder = decoder;
    }

    Graph compile(ModelProto model) {
        return graph(model.getGraph(), new Place(new Names(null), Opsets.of(model), Map.of(), "", 0));
    }

    /** For each slot its weight, or the default of the input that it is, or null. */
    List<@Nullable Tensor> weights() {
        return weights;
    }

    private Graph graph(GraphProto proto, Place place) {
        int firstSlot = weights.size();
        Names names = place.names();
        List<Port> inputPorts = Ports.inputs(proto);
        List<Port> outputPorts = Ports.outputs(proto);
        connect(inputPorts.size() + outputPorts.size());
        inputPorts.forEach(port -> names.define(port.name(), newSlot()));
        Ints inputs = Ints.of(IntStream.range(firstSlot, weights.size()).toArray());
        for (TensorProto tensor : proto.getInitializerList()) {
            initialise(names, tensor.getName(), initialisers.computeIfAbsent(tensor, decoder::decode));
        }
        for (SparseTensorProto tensor : proto.getSparseInitializerList()) {
            initialise(names, tensor.getValues().getName(), decoder.decode(tensor));
        }
        List<Step> unordered = new ArrayList<>();
        nodes(proto.getNodeList(), place, unordered);
        Ints outputs = names.findAll(outputPorts.stream().map(Port::name).toList());
        List<Step> steps = Schedule.of(unordered, outputs);
        int[] captures = IntStream.concat(
                        steps.stream().flatMapToInt(step -> Arrays.stream(step.reads())),
                        Arrays.stream(outputs.toArray()))
                .filter(slot -> slot != Step.NONE && slot < firstSlot && !fixed.get(slot))
                .distinct()
                .toArray();
        return new Graph(inputPorts, outputPorts, inputs, outputs, Ints.of(captures), steps);
    }

    private int newSlot() {
        weights.add(null);
        return weights.size() - 1;
    }

    /** Functions multiply what a file holds, so its length alone does not bound the work here. */
    private void connect(int count) {
        connections += count;
        ModelLimits.check(connections, ModelLimits.CONNECTIONS, "inputs, outputs and attributes");
    }

    private void initialise(Names names, String name, Tensor tensor) {
        connect(1);
        if (!names.defines(name)) {
            names.define(name, newSlot());
            fixed.set(weights.size() - 1);
        }
        weights.set(names.find(name), tensor);
    }

    private void nodes(List<NodeProto> protos, Place place, List<Step> steps) {
        if (place.depth() > ModelLimits.NESTING) {
            throw ModelLimits.tooDeep();
        }
        nodes += Math.max(1, protos.size());
        ModelLimits.check(nodes, ModelLimits.NODES, "nodes");
        // All names come first, because a node may be listed before the one that it reads.
        for (NodeProto node : protos) {
            connect(node.getInputCount() + node.getOutputCount() + node.getAttributeCount());
            for (String name : node.getOutputList()) {
                if (!name.isEmpty()) {
                    place.names().define(name, newSlot());
                }
            }
        }
        for (NodeProto node : protos) {
            String label = label(node) + place.path();
            try {
                node(node, label, place, steps);
            } catch (TensiteException e) {
                throw Faults.within(label, e);
            }
        }
    }

    private static String label(NodeProto node) {
        if (node.getName().isEmpty() && node.getOutputCount() > 0) {
            return shortened(node.getOpType()) + " node giving \"" + shortened(node.getOutput(0)) + "\"";
        }
        return shortened(node.getOpType()) + " node \"" + shortened(node.getName()) + "\"";
    }

    /** Exporters' names are paths, whose ends say most. */
    private static String shortened(String name) {
        return name.length() <= LABEL_LENGTH ? name : "..." + name.substring(name.length() - LABEL_LENGTH);
    }

    private void node(NodeProto node, String label, Place place, List<Step> steps) {
        Ints inputs = place.names().findAll(node.getInputList());
        Ints outputs = place.names().findAll(node.getOutputList());
        Map<String, Argument> arguments = arguments(node, place);
        Optional<FunctionProto> function = functions.calledBy(node);
        if (function.isPresent()) {
            Opsets opsets = place.opsets().with(function.get().getOpsetImportList());
            String path = place.path().isEmpty() ? " in " + label : place.path();
            Place body = new Place(new Names(null), opsets, arguments, path, place.depth() + 1);
            expand(function.get(), inputs, outputs, body, steps);
            return;
        }
        Map<String, Object> values = new HashMap<>();
        arguments.forEach((name, argument) -> values.put(name, value(argument, place.depth())));
        Attributes attributes = new Attributes(values);
        Operator operator = operator(node.getDomain(), node.getOpType());
        if (operator.name().equals("Constant") && outputs.size() == 1 && outputs.get(0) != Step.NONE) {
            weights.set(outputs.get(0), attributes.constant());
            fixed.set(outputs.get(0));
            return;
        }
        int opset = place.opsets().of(operator.domain());
        steps.add(new Step(operator, opset, label, inputs, outputs, capturesOf(values), attributes));
    }

    private static Ints capturesOf(Map<String, Object> attributes) {
        int[] captures = {};
        for (Object value : attributes.values()) {
            if (value instanceof Graph graph) {
                captures = IntStream.concat(
                                Arrays.stream(captures),
                                Arrays.stream(graph.captures().toArray()))
                        .distinct()
                        .toArray();
            }
        }
        return Ints.of(captures);
    }

    private Operator operator(String domain, String name) {
        return table.find(domain, name)
                .orElseThrow(() -> new UnsupportedException("operator " + name + " is not supported"));
    }

    /** A reference to an attribute that the call leaves out leaves this one out too. */
    private static Map<String, Argument> arguments(NodeProto node, Place place) {
        Map<String, Argument> arguments = new LinkedHashMap<>();
        for (AttributeProto attribute : node.getAttributeList()) {
            Argument argument = attribute.getRefAttrName().isEmpty()
                    ? new Argument(attribute, place)
                    : place.arguments().get(attribute.getRefAttrName());
            if (argument != null) {
                arguments.put(attribute.getName(), argument);
            }
        }
        return arguments;
    }

    private void expand(FunctionProto function, Ints inputs, Ints outputs, Place body, List<Step> steps) {
        if (inputs.size() > function.getInputCount() || outputs.size() > function.getOutputCount()) {
            throw new InvalidModelException("the function has only " + function.getInputCount() + " inputs and "
                    + function.getOutputCount() + " outputs");
        }
        if (!expanding.add(function)) {
            throw new InvalidModelException("function \"" + function.getName() + "\" calls itself, which ONNX forbids");
        }
        connect(function.getInputCount() + function.getAttributeProtoCount() + function.getOpsetImportCount());
        for (int i = 0; i < function.getInputCount(); i++) {
            body.names().define(function.getInput(i), i < inputs.size() ? inputs.get(i) : Step.NONE);
        }
        // A default cannot refer to other attributes, or a graph among them could hold itself.
        Place defaults = new Place(body.names(), body.opsets(), Map.of(), body.path(), body.depth());
        function.getAttributeProtoList()
                .forEach(
                        fallback -> body.arguments().putIfAbsent(fallback.getName(), new Argument(fallback, defaults)));
        nodes(function.getNodeList(), body, steps);
        for (int i = 0; i < outputs.size(); i++) {
            Ints result = Ints.of(body.names().find(function.getOutput(i)));
            String label = "output " + i + body.path();
            Ints target = Ints.of(outputs.get(i));
            steps.add(
                    new Step(operator("", "Identity"), 1, label, result, target, Ints.of(), new Attributes(Map.of())));
        }
        expanding.remove(function);
    }

    private Object value(Argument argument, int depth) {
        AttributeProto attribute = argument.attribute();
        if (attribute.hasG()) {
            return graph(attribute.getG(), argument.place().inner(depth));
        }
        // Every call of a function shares the tensors in its body.
        return decoded.computeIfAbsent(attribute, this::decode);
    }

    /** The first files name no kind, and writers of proto3 leave out a value that is zero. */
    private Object decode(AttributeProto attribute) {
        AttributeProto.Kind kind = attribute.getType();
        if (attribute.hasT()) {
            return decoder.decode(attribute.getT());
        } else if (attribute.hasSparseTensor()) {
            return decoder.decode(attribute.getSparseTensor());
        } else if (kind == AttributeProto.Kind.INTS || attribute.getIntsCount() > 0) {
            return attribute.getIntsList().stream().mapToLong(Long::longValue).toArray();
        } else if (kind == AttributeProto.Kind.FLOATS || attribute.getFloatsCount() > 0) {
            float[] floats = new float[attribute.getFloatsCount()];
            for (int i = 0; i < floats.length; i++) {
                floats[i] = attribute.getFloats(i);
            }
            return floats;
        } else if (kind == AttributeProto.Kind.STRINGS || attribute.getStringsCount() > 0) {
            return attribute.getStringsList().stream()
                    .map(ByteString::toStringUtf8)
                    .toArray(String[]::new);
        }
        return switch (kind == AttributeProto.Kind.UNDEFINED ? scalarKind(attribute) : kind) {
            case INT -> attribute.getI();
            case FLOAT -> attribute.getF();
            case STRING -> attribute.getS().toStringUtf8();
            default -> kind;
        };
    }

    private static AttributeProto.Kind scalarKind(AttributeProto attribute) {
        if (attribute.hasF()) {
            return AttributeProto.Kind.FLOAT;
        }
        return attribute.hasS() ? AttributeProto.Kind.STRING : AttributeProto.Kind.INT;
    }
}
