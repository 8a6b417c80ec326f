package dev.tensite.formats.onnx.graph;

import dev.tensite.Port;
import dev.tensite.Tensor;
import dev.tensite.core.model.ModelDefinition;
import dev.tensite.core.trace.Term;
import dev.tensite.core.trace.Trace;
import dev.tensite.core.trace.WeightScope;
import dev.tensite.formats.onnx.file.TensorDecoder;
import dev.tensite.formats.onnx.wire.ModelProto;
import dev.tensite.program.Constant;
import dev.tensite.program.Ints;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A loaded ONNX model. It keeps nothing of the parsed file but its tensors. */
public final class CompiledModel implements ModelDefinition {
    private static final int MAX_SHARED = 512;

    private final Graph graph;
    private final List<@Nullable Constant> weights = new ArrayList<>();
    private final Map<String, String> metadata;

    private CompiledModel(Graph graph, Map<String, String> metadata) {
        this.graph = graph;
        this.metadata = metadata;
    }

    public static CompiledModel of(
            ModelProto proto,
            Map<String, String> metadata,
            OperatorTable table,
            TensorDecoder decoder,
            WeightScope scope) {
        GraphCompiler compiler = new GraphCompiler(proto, table, decoder);
        CompiledModel model = new CompiledModel(compiler.compile(proto), metadata);
        IdentityHashMap<Tensor, Constant> made = new IdentityHashMap<>();
        // Exporters repeat the same few axes and numbers in every layer.
        Map<Tensor, Constant> tiny = new HashMap<>();
        for (Tensor tensor : compiler.weights()) {
            boolean shared = tensor != null && tensor.size() <= Precedents.MAX_ELEMENTS && tiny.size() < MAX_SHARED;
            model.weights.add(tensor == null ? null : (shared ? tiny : made).computeIfAbsent(tensor, scope::weight));
        }
        return model;
    }

    @Override
    public List<Port> inputs() {
        return graph.inputPorts();
    }

    @Override
    public List<Port> outputs() {
        return graph.outputPorts();
    }

    @Override
    public Map<String, String> metadata() {
        return metadata;
    }

    @Override
    public boolean isPure() {
        return true;
    }

    @Override
    public List<Term> trace(Trace trace, Map<String, Term> inputs, List<String> outputs) {
        Frame frame = new Frame(trace, weights);
        for (int i = 0; i < graph.inputs().size(); i++) {
            Term given = inputs.get(graph.inputPorts().get(i).name());
            if (given != null) {
                frame.set(graph.inputs().get(i), Datum.of(given));
            }
        }
        List<String> names = graph.outputPorts().stream().map(Port::name).toList();
        Ints wanted = Ints.of(outputs.stream()
                .mapToInt(name -> graph.outputs().get(names.indexOf(name)))
                .toArray());
        List<Step> steps = outputs.equals(names) ? graph.steps() : Schedule.withoutUnused(graph.steps(), wanted);
        return frame.walk(steps, wanted).stream().map(Datum::asTensor).toList();
    }
}
