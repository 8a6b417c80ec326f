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
        Numbering numbering = new Numbering(cut.applications());
        Value[] inputValues = new Value[inputs.size()];
        for (int i = 0; i < inputValues.length; i++) {
            inputValues[i] = numbering.input(inputs.get(i));
        }
        List<Node> nodes = new ArrayList<>(cut.applications().size());
        long work = 1;
        for (Application application : cut.applications()) {
            List<Value> operands = numbering.valuesOf(application.operands());
            GraphNode node = new GraphNode(application.operation(), operands, application.label());
            Value[] results = new Value[application.resultTypes().size()];
            for (int i = 0; i < results.length; i++) {
                results[i] = numbering.result(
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
        final List<Value> values;
        private final Map<Integer, Value> inputs = new HashMap<>();
        private final IdentityHashMap<Constant, Value> byConstant;

        /** By the symbol's id, less that of the first result. */
        private final @Nullable Value[] results;

        private final int firstResult;

        Numbering(List<Application> applications) {
            values = new ArrayList<>(2 * applications.size());
            byConstant = new IdentityHashMap<>(applications.size());
            firstResult = applications.isEmpty() ? 0 : applications.getFirst().firstResult();
            results = new Value[applications.isEmpty() ? 0 : endOf(applications.getLast()) - firstResult];
        }

        private static int endOf(Application application) {
            return application.firstResult() + application.resultTypes().size();
        }

        Value input(Symbol symbol) {
            Value value = add(symbol.type(), null, null);
            inputs.putIfAbsent(symbol.id(), value);
            return value;
        }

        Value result(int symbol, TensorType type, Node producer) {
            Value value = add(type, null, producer);
            results[symbol - firstResult] = value;
            return value;
        }

        List<Value> valuesOf(List<Symbol> symbols) {
            Value[] found = new Value[symbols.size()];
            for (int i = 0; i < found.length; i++) {
                Symbol symbol = symbols.get(i);
                Constant constant = symbol.constant();
                found[i] = constant == null ? valueOf(symbol.id()) : valueOf(constant);
            }
            return List.of(found);
        }

        private Value valueOf(int symbol) {
            int at = symbol - firstResult;
            Value result = at >= 0 && at < results.length ? results[at] : null;
            return result != null ? result : Objects.requireNonNull(inputs.get(symbol), "a symbol outside the cut");
        }

        private Value valueOf(Constant constant) {
            Value value = byConstant.get(constant);
            if (value == null) {
                value = add(constant.type(), constant, null);
                byConstant.put(constant, value);
            }
            return value;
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
