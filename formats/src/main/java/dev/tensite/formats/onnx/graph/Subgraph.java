package dev.tensite.formats.onnx.graph;

import dev.tensite.InvalidModelException;
import dev.tensite.Port;
import dev.tensite.core.trace.Term;
import dev.tensite.core.trace.Trace;
import dev.tensite.program.Constant;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** A branch or a loop body, together with the values that it reads from around it. */
public final class Subgraph {
    private final Frame frame;
    private final Graph graph;

    Subgraph(Frame frame, Graph graph) {
        this.frame = frame;
        this.graph = graph;
    }

    public Trace trace() {
        return frame.trace();
    }

    public List<Port> inputs() {
        return graph.inputPorts();
    }

    public List<Port> outputs() {
        return graph.outputPorts();
    }

    /** Traces the graph in place. */
    public List<Datum> apply(List<Datum> arguments) {
        long required = inputs().stream().filter(port -> !port.isOptional()).count();
        if (arguments.size() < required || arguments.size() > inputs().size()) {
            throw new InvalidModelException("its graph has " + required + " inputs but is given " + arguments.size());
        }
        for (int i = 0; i < arguments.size(); i++) {
            frame.set(graph.inputs().get(i), arguments.get(i));
        }
        return frame.walk(graph.steps(), graph.outputs());
    }

    /** What the graph reads from around it, apart from weights. */
    public List<Datum> captured() {
        return frame.getAll(graph.captures());
    }

    /**
     * Returns a way to trace the graph elsewhere, which holds no term of this trace. It takes the other trace and what
     * stands there for each {@linkplain #captured() captured} value.
     */
    public BiFunction<Trace, List<Term>, Subgraph> detached() {
        Graph body = graph;
        List<@Nullable Constant> weights = frame.weights();
        return (trace, captured) -> {
            Frame other = new Frame(trace, weights);
            for (int i = 0; i < captured.size(); i++) {
                other.set(body.captures().get(i), Datum.of(captured.get(i)));
            }
            return new Subgraph(other, body);
        };
    }
}
