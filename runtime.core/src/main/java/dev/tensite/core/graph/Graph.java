package dev.tensite.core.graph;

import dev.tensite.TensorType;
import dev.tensite.program.Constant;
import dev.tensite.program.Node;
import dev.tensite.program.Operation;
import dev.tensite.program.Program;
import dev.tensite.program.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The one implementation of {@link Program}. It keeps nothing of the trace that it was cut from. */
public final class Graph implements Program {
    private final List<Value> inputs;
    private final List<Node> nodes;
    private final List<Value> outputs;
    private final List<Value> values;
    private final long fingerprint;
    private final long work;

    private Graph(
            List<Value> inputs,
            List<Node> nodes,
            List<Value> outputs,
            List<Value> values,
            long fingerprint,
            long work) {
        this.inputs = inputs;
        this.nodes = nodes;
        this.outputs = outputs;
        this.values = values;
        this.fingerprint = fingerprint;
        this.work = work;
    }

    /** Builds the program of a cut. The inputs must include the cut's frontier. */
    public static Graph of(List<Symbol> inputs, Cut cut, long fingerprint) {
        Numbering numbering = new Numbering();
        Value[] inputValues = new Value[inputs.size()];
        for (int i = 0; i < inputValues.length; i++) {
            inputValues[i] = numbering.define(inputs.get(i).id(), inputs.get(i).type(), null);
        }
        List<Node> nodes = new ArrayList<>();
        long work = 1;
        for (Application application : cut.applications()) {
            List<Value> operands = numbering.valuesOf(application.operands());
            GraphNode node = new GraphNode(application.operation(), operands, application.label());
            Value[] results = new Value[application.resultTypes().size()];
            for (int i = 0; i < results.length; i++) {
                results[i] = numbering.define(
                        application.firstResult() + i, application.resultTypes().get(i), node);
            }
            node.outputs = List.of(results);
            nodes.add(node);
            work = Math.min(work + application.work(), Work.MOST);
        }
        List<Value> outputs = numbering.valuesOf(cut.targets());
        return new Graph(
                List.of(inputValues), List.copyOf(nodes), outputs, List.copyOf(numbering.values), fingerprint, work);
    }

    /** This graph with the structure key of the program that it was rewritten from. */
    public Graph keyedAs(Program origin) {
        return new Graph(inputs, nodes, outputs, values, origin.fingerprint(), origin.work());
    }

    @Override
    public List<Value> inputs() {
        return inputs;
    }

    @Override
    public List<Node> nodes() {
        return nodes;
    }

    @Override
    public List<Value> outputs() {
        return outputs;
    }

    @Override
    public List<Value> values() {
        return values;
    }

    @Override
    public long fingerprint() {
        return fingerprint;
    }

    @Override
    public long work() {
        return work;
    }

    /** One line per node. */
    @Override
    public String toString() {
        StringJoiner lines = new StringJoiner("\n");
        lines.add("inputs " + inputs);
        nodes.forEach(node -> lines.add(node.toString()));
        return lines.add("outputs " + outputs).toString();
    }

    private static final class Numbering {
        final List<Value> values = new ArrayList<>();
        private final Map<Integer, Value> bySymbol = new HashMap<>();
        private final IdentityHashMap<Constant, Value> byConstant = new IdentityHashMap<>();

        Value define(int symbol, TensorType type, @Nullable Node producer) {
            Value value = add(type, null, producer);
            bySymbol.putIfAbsent(symbol, value);
            return value;
        }

        List<Value> valuesOf(List<Symbol> symbols) {
            Value[] found = new Value[symbols.size()];
            for (int i = 0; i < found.length; i++) {
                Constant constant = symbols.get(i).constant();
                found[i] = constant == null
                        ? Objects.requireNonNull(bySymbol.get(symbols.get(i).id()), "a symbol outside the cut")
                        : byConstant.computeIfAbsent(constant, c -> add(c.type(), c, null));
            }
            return List.of(found);
        }

        private Value add(TensorType type, @Nullable Constant constant, @Nullable Node producer) {
            Value value = new GraphValue(values.size(), type, constant, producer);
            values.add(value);
            return value;
        }
    }

    private record GraphValue(
            int id,
            TensorType type,
            @Nullable Constant known,
            @Nullable Node from) implements Value {
        @Override
        public Optional<Constant> constant() {
            return Optional.ofNullable(known);
        }

        @Override
        public Optional<Node> producer() {
            return Optional.ofNullable(from);
        }

        @Override
        public String toString() {
            return (known == null ? "%" : "#") + id + ":" + type;
        }
    }

    private static final class GraphNode implements Node {
        private final Operation operation;
        private final List<Value> inputs;
        private final String label;
        private List<Value> outputs = List.of();

        GraphNode(Operation operation, List<Value> inputs, String label) {
            this.operation = operation;
            this.inputs = inputs;
            this.label = label;
        }

        @Override
        public Operation operation() {
            return operation;
        }

        @Override
        public List<Value> inputs() {
            return inputs;
        }

        @Override
        public List<Value> outputs() {
            return outputs;
        }

        @Override
        public String label() {
            return label;
        }

        @Override
        public String toString() {
            return outputs + " = " + operation + " " + inputs;
        }
    }
}
