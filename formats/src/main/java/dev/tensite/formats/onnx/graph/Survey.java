package dev.tensite.formats.onnx.graph;

import dev.tensite.formats.onnx.file.DataTypes;
import dev.tensite.formats.onnx.file.ModelLimits;
import dev.tensite.formats.onnx.wire.AttributeProto;
import dev.tensite.formats.onnx.wire.FunctionProto;
import dev.tensite.formats.onnx.wire.GraphProto;
import dev.tensite.formats.onnx.wire.ModelProto;
import dev.tensite.formats.onnx.wire.NodeProto;
import dev.tensite.formats.onnx.wire.TypeProto;
import dev.tensite.formats.onnx.wire.ValueInfoProto;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;

/** Counts a model's operators and finds all that Tensite lacks, without reading a weight. */
public final class Survey {
    private final OperatorTable table;
    private final Functions functions;
    private final Set<FunctionProto> visited = Collections.newSetFromMap(new IdentityHashMap<>());
    private final SortedMap<String, Integer> counts = new TreeMap<>();
    private final Set<String> lacking = new TreeSet<>();

    private Survey(ModelProto model, OperatorTable table) {
        this.table = table;
        this.functions = new Functions(model, table);
    }

    public static Survey of(ModelProto model, OperatorTable table) {
        Survey survey = new Survey(model, table);
        model.getGraph().getInputList().forEach(input -> survey.port("input", input));
        model.getGraph().getOutputList().forEach(output -> survey.port("output", output));
        survey.graph(model.getGraph(), Opsets.of(model), 0);
        return survey;
    }

    /** Nodes by operator, with subgraphs, and with the body of each called function once. */
    public SortedMap<String, Integer> operators() {
        return Collections.unmodifiableSortedMap(counts);
    }

    public List<String> unsupported() {
        return List.copyOf(lacking);
    }

    private void port(String role, ValueInfoProto value) {
        TypeProto.ValueCase kind = value.getType().getValueCase();
        if (kind == TypeProto.ValueCase.TENSOR_TYPE) {
            elementType(value.getType().getTensorType().getElemType());
        } else if (kind != TypeProto.ValueCase.VALUE_NOT_SET) {
            String name = kind.name().replace("_TYPE", "").replace('_', ' ').toLowerCase(Locale.ROOT);
            lacking.add(name + " as " + role + " \"" + value.getName() + "\"");
        }
    }

    private void elementType(long code) {
        if (code > 0 && DataTypes.find(code).isEmpty()) {
            lacking.add("element type " + DataTypes.name(code));
        }
    }

    private void graph(GraphProto graph, Opsets opsets, int depth) {
        graph.getInitializerList().forEach(tensor -> elementType(tensor.getDataType()));
        graph.getSparseInitializerList()
                .forEach(tensor -> elementType(tensor.getValues().getDataType()));
        nodes(graph.getNodeList(), opsets, depth);
    }

    private void nodes(List<NodeProto> nodes, Opsets opsets, int depth) {
        if (depth > ModelLimits.NESTING) {
            throw ModelLimits.tooDeep();
        }
        for (NodeProto node : nodes) {
            boolean standard = Domain.canonical(node.getDomain()).equals(Domain.ONNX.id());
            String name = standard ? node.getOpType() : node.getDomain() + "." + node.getOpType();
            counts.merge(name, 1, Integer::sum);
            Optional<FunctionProto> function = functions.calledBy(node);
            if (function.isEmpty()) {
                operator(name, node, opsets);
            } else if (visited.add(function.get())) {
                nodes(function.get().getNodeList(), opsets.with(function.get().getOpsetImportList()), depth + 1);
            }
            node.getAttributeList().forEach(attribute -> attribute(attribute, opsets, depth));
        }
    }

    private void operator(String name, NodeProto node, Opsets opsets) {
        Operator operator = table.find(node.getDomain(), node.getOpType()).orElse(null);
        if (operator == null) {
            lacking.add("operator " + name);
            return;
        }
        Domain domain = operator.domain();
        int opset = opsets.of(domain);
        if (opset > domain.newest()) {
            lacking.add("opset " + opset + " of " + domain.id() + " (the newest known is " + domain.newest() + ")");
        } else if (opset < operator.firstOpset() || opset > operator.lastOpset()) {
            lacking.add("operator " + name + " at opset " + opset + " (known from " + operator.firstOpset() + " to "
                    + operator.lastOpset() + ")");
        }
        for (AttributeProto attribute : node.getAttributeList()) {
            if (operator.attributesWithTypes().contains(attribute.getName())) {
                elementType(attribute.getI());
            }
        }
    }

    private void attribute(AttributeProto attribute, Opsets opsets, int depth) {
        elementType(attribute.getT().getDataType());
        elementType(attribute.getSparseTensor().getValues().getDataType());
        if (attribute.getName().startsWith("value_string")) {
            lacking.add("element type string");
        }
        if (attribute.hasG()) {
            graph(attribute.getG(), opsets, depth + 1);
        }
    }
}
