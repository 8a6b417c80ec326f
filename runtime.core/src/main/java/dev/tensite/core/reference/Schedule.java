package dev.tensite.core.reference;

import dev.tensite.Tensor;
import dev.tensite.TensorType;
import dev.tensite.program.Loop;
import dev.tensite.program.Node;
import dev.tensite.program.Program;
import dev.tensite.program.Value;
import dev.tensite.site.CallContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Runs the nodes of a program in order, and lets go of each value after its last use. */
final class Schedule {
    private static final int NEVER = Integer.MAX_VALUE;

    private final Program program;

    /** By the id of a value, the position of the node after which it is dropped. */
    private final int[] dropAfter;

    private final @Nullable Tensor[] held;

    private Schedule(Program program, boolean keepConstants) {
        this.program = program;
        dropAfter = new int[program.values().size()];
        held = new Tensor[dropAfter.length];
        List<Node> nodes = program.nodes();
        for (int step = 0; step < nodes.size(); step++) {
            for (Value value : touchedBy(nodes.get(step))) {
                dropAfter[value.id()] = keepConstants && value.constant().isPresent() ? NEVER : step;
            }
        }
        program.outputs().forEach(output -> dropAfter[output.id()] = NEVER);
    }

    static Schedule once(Program program) {
        return new Schedule(program, false);
    }

    /** Keeps constants between runs, since a derived one is computed anew on each request. */
    static Schedule repeated(Program program) {
        return new Schedule(program, true);
    }

    /** An output may be an input or a constant. */
    List<Tensor> run(List<Tensor> inputs, CallContext context) {
        for (int i = 0; i < inputs.size(); i++) {
            held[program.inputs().get(i).id()] = inputs.get(i);
        }
        List<Node> nodes = program.nodes();
        for (int step = 0; step < nodes.size(); step++) {
            Node node = nodes.get(step);
            List<Tensor> operands = node.inputs().stream().map(this::tensorOf).toList();
            List<TensorType> types = node.outputs().stream().map(Value::type).toList();
            long start = System.nanoTime();
            List<Tensor> results = Interpreter.evaluate(node.operation(), operands, types, node.label(), context);
            if (context.isObserved() && !(node.operation() instanceof Loop)) {
                context.kernel(node, "reference", System.nanoTime() - start);
            }
            for (int i = 0; i < results.size(); i++) {
                held[node.outputs().get(i).id()] = results.get(i);
            }
            for (Value value : touchedBy(node)) {
                if (dropAfter[value.id()] == step) {
                    held[value.id()] = null;
                }
            }
        }
        return program.outputs().stream().map(this::tensorOf).toList();
    }

    /** The most bytes that the results of nodes take at one time. */
    long peakBytes() {
        long live = 0;
        long peak = 0;
        List<Node> nodes = program.nodes();
        for (int step = 0; step < nodes.size(); step++) {
            Node node = nodes.get(step);
            for (Value output : node.outputs()) {
                live += output.type().byteSize();
            }
            long inBody =
                    node.operation() instanceof Loop loop ? once(loop.body()).peakBytes() : 0;
            peak = Math.max(peak, live + inBody);
            for (Value value : Set.copyOf(touchedBy(node))) {
                if (dropAfter[value.id()] == step && value.producer().isPresent()) {
                    live -= value.type().byteSize();
                }
            }
        }
        return peak;
    }

    private Tensor tensorOf(Value value) {
        Tensor tensor = held[value.id()];
        if (tensor == null) {
            tensor = value.constant().orElseThrow().tensor();
            held[value.id()] = tensor;
        }
        return tensor;
    }

    private static List<Value> touchedBy(Node node) {
        List<Value> values = new ArrayList<>(node.inputs());
        values.addAll(node.outputs());
        return values;
    }
}
