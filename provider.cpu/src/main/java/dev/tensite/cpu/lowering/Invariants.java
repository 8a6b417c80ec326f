package dev.tensite.cpu.lowering;

import dev.tensite.program.Constant;
import dev.tensite.program.Loop;
import dev.tensite.program.Node;
import dev.tensite.program.Program;
import dev.tensite.program.Reshape;
import dev.tensite.program.Value;
import dev.tensite.program.View;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/**
 * The nodes of a program that read none of its inputs: causal masks, tables of relative positions, rotary angles. They follow
 * the inputs' shapes, and are too large to keep as constants for each. Exporters often repeat them in every layer.
 */
final class Invariants {
    /** Their results stay for the whole call, so they may take only this many times the memory of its largest value. */
    private static final int SHARE = 4;

    private static final long ANY_PROGRAM_MAY_KEEP = 4 << 20;

    private final List<Node> nodes = new ArrayList<>();

    /** For the result of each such node, that of the first one that computes the same. */
    private final IdentityHashMap<Value, Value> originals = new IdentityHashMap<>();

    Invariants(Program program) {
        Map<List<Object>, Value> byDefinition = new HashMap<>();
        for (Node node : program.nodes()) {
            if (readsNoInput(node)) {
                Value original = byDefinition.putIfAbsent(definition(node), node.output());
                originals.put(node.output(), original == null ? node.output() : original);
                nodes.add(node);
            }
        }
        if (!nodes.isEmpty() && keptBytes(program) > allowedBytes(program)) {
            nodes.clear();
            originals.clear();
        }
    }

    private boolean readsNoInput(Node node) {
        for (Value operand : node.inputs()) {
            if (operand.constant().isEmpty() && !originals.containsKey(operand)) {
                return false;
            }
        }
        return !(node.operation() instanceof Loop);
    }

    private List<Object> definition(Node node) {
        List<Object> parts =
                new ArrayList<>(List.of(node.operation(), node.output().type()));
        for (Value operand : node.inputs()) {
            Constant constant = operand.constant().orElse(null);
            if (constant == null) {
                parts.add(original(operand).id());
            } else {
                // Weights have an identity. Other constants are small, and made anew wherever they are used.
                parts.add(constant.scope().isPresent() ? constant : constant.tensor());
            }
        }
        return parts;
    }

    private long keptBytes(Program program) {
        List<Value> read = new ArrayList<>(program.outputs());
        program.nodes().stream().filter(node -> !contains(node)).forEach(node -> read.addAll(node.inputs()));
        BitSet counted = new BitSet();
        long bytes = 0;
        for (Value value : read) {
            if (originals.containsKey(value) && !counted.get(original(value).id())) {
                counted.set(original(value).id());
                bytes += storedBytes(value);
            }
        }
        return bytes;
    }

    /** A view keeps what it shows, or else a copy of that. */
    private static long storedBytes(Value value) {
        return value.producer()
                .filter(node -> node.operation() instanceof View || node.operation() instanceof Reshape)
                .map(node -> Math.max(node.input(0).type().byteSize(), storedBytes(node.input(0))))
                .orElse(value.type().byteSize());
    }

    private static long allowedBytes(Program program) {
        long largest = program.values().stream()
                .filter(value -> value.constant().isEmpty())
                .mapToLong(value -> value.type().byteSize())
                .max()
                .orElse(0);
        return Math.max(ANY_PROGRAM_MAY_KEEP, SHARE * largest);
    }

    /** In the program's order. */
    List<Node> nodes() {
        return nodes;
    }

    boolean contains(Node node) {
        return originals.containsKey(node.outputs().getFirst());
    }

    /** The earliest value that is known to equal this one. */
    Value original(Value value) {
        return originals.getOrDefault(value, value);
    }
}
