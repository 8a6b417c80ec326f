package dev.tensite.cpu.lowering;

import dev.tensite.program.Constant;
import dev.tensite.program.Loop;
import dev.tensite.program.Node;
import dev.tensite.program.Program;
import dev.tensite.program.Reshape;
import dev.tensite.program.Value;
import dev.tensite.program.View;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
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

    /** By the id of such a node's result, that of the first one that computes the same; -1 for other values. */
    private final int[] originals;

    Invariants(Program program) {
        originals = new int[program.values().size()];
        Arrays.fill(originals, -1);
        Map<List<Object>, Integer> byDefinition = new HashMap<>();
        long bytes = 0;
        for (Node node : program.nodes()) {
            if (readsNoInput(node)) {
                Value result = node.output();
                originals[result.id()] = byDefinition.computeIfAbsent(definition(node), _ -> result.id());
                bytes += storedBytes(result);
                nodes.add(node);
            }
        }
        if (bytes > ANY_PROGRAM_MAY_KEEP && keptBytes(program) > allowedBytes(program)) {
            nodes.clear();
        }
    }

    private boolean readsNoInput(Node node) {
        for (Value operand : node.inputs()) {
            if (original(operand) < 0 && operand.constant().isEmpty()) {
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
                parts.add(original(operand));
            } else {
                // Weights have an identity. Other constants are small, and made anew wherever they are used.
                parts.add(constant.scope().isPresent() ? constant : constant.tensor());
            }
        }
        return parts;
    }

    private long keptBytes(Program program) {
        List<Value> read = new ArrayList<>(program.outputs());
        program.nodes().stream()
                .filter(node -> original(node.outputs().getFirst()) < 0)
                .forEach(node -> read.addAll(node.inputs()));
        BitSet counted = new BitSet();
        long bytes = 0;
        for (Value value : read) {
            if (original(value) >= 0 && !counted.get(original(value))) {
                counted.set(original(value));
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

    /** The id of the earliest value that equals the result of one of the nodes. */
    int original(Value value) {
        return originals[value.id()];
    }
}
