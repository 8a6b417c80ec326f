package dev.tensite.modeled;

import dev.tensite.Tensor;
import dev.tensite.TensorMemory;
import dev.tensite.TensorType;
import dev.tensite.core.reference.Interpreter;
import dev.tensite.program.Node;
import dev.tensite.program.Program;
import dev.tensite.program.Value;
import dev.tensite.site.CallContext;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** A program as this device computes it: one node after another, through the reference interpreter. Immutable. */
final class Kernels {
    private final Program program;

    /** For each node, the values that nothing reads after it. */
    private final List<List<Value>> lastUses = new ArrayList<>();

    Kernels(Program program) {
        this.program = program;
        Set<Value> readLater = new HashSet<>(program.outputs());
        for (Node node : program.nodes().reversed()) {
            lastUses.add(Stream.concat(node.inputs().stream(), node.outputs().stream())
                    .filter(readLater::add)
                    .toList());
        }
        Collections.reverse(lastUses);
    }

    /** The most bytes that the results of nodes take at one time. */
    long peakBytes() {
        long live = 0;
        long peak = 0;
        for (int step = 0; step < lastUses.size(); step++) {
            live += bytesOf(program.nodes().get(step).outputs().stream());
            peak = Math.max(peak, live);
            live -= bytesOf(
                    lastUses.get(step).stream().filter(value -> value.producer().isPresent()));
        }
        return peak;
    }

    static long bytesOf(Stream<Value> values) {
        return values.mapToLong(value -> value.type().byteSize()).sum();
    }

    List<Tensor> run(List<Tensor> inputs, CallContext context) {
        Map<Value, Tensor> live = new HashMap<>();
        for (int i = 0; i < inputs.size(); i++) {
            live.put(program.inputs().get(i), inputs.get(i));
        }
        for (int step = 0; step < lastUses.size(); step++) {
            compute(program.nodes().get(step), live, context);
            lastUses.get(step).forEach(live::remove);
        }
        // An output may be a constant, whose memory goes with its model. So every one is copied, as a download would.
        return program.outputs().stream()
                .map(output -> Tensor.copyOf(output.type(), TensorMemory.view(read(output, live))))
                .toList();
    }

    private static void compute(Node node, Map<Value, Tensor> live, CallContext context) {
        List<Tensor> operands =
                node.inputs().stream().map(value -> read(value, live)).toList();
        List<TensorType> types = node.outputs().stream().map(Value::type).toList();
        // This also passes the context's checkpoint, so that a deadline or an interrupt ends the run.
        List<Tensor> results = Interpreter.evaluate(node.operation(), operands, types, node.label(), context);
        for (int i = 0; i < results.size(); i++) {
            live.put(node.outputs().get(i), Numbers.rounded(node.operation(), results.get(i)));
        }
        if (context.isObserved()) {
            // The time that the interpreter took is not this device's, so none is given.
            context.kernel(node, "modeled", -1);
        }
    }

    private static Tensor read(Value value, Map<Value, Tensor> live) {
        return live.computeIfAbsent(value, _ -> value.constant().orElseThrow().tensor());
    }
}
