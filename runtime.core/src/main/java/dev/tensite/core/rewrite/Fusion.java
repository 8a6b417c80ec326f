package dev.tensite.core.rewrite;

import dev.tensite.core.composite.Chain;
import dev.tensite.core.composite.IntegerMatMul;
import dev.tensite.core.composite.WithEpilogue;
import dev.tensite.core.graph.Uses;
import dev.tensite.program.Conv;
import dev.tensite.program.Elementwise;
import dev.tensite.program.Elementwise.Binary;
import dev.tensite.program.Ints;
import dev.tensite.program.MatMul;
import dev.tensite.program.Node;
import dev.tensite.program.Operation;
import dev.tensite.program.Program;
import dev.tensite.program.Value;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Groups elementwise nodes into chains, and attaches a chain to the product or convolution that feeds it. A group grows
 * backwards from its last node, over values of the same shape that nothing outside the group reads, so no work is ever
 * repeated.
 */
final class Fusion {
    /** Bounds the registers that a site must hold for one chain. */
    private static final int MAX_STEPS = 32;

    private final Uses uses;
    private final Node root;

    /** Last node first. */
    private final List<Node> members = new ArrayList<>();

    /** The values that the group reads from outside, by id, which is also the order of their producers. */
    private final TreeMap<Integer, Value> outside = new TreeMap<>();

    private final Map<Integer, Integer> readers = new HashMap<>();

    private Fusion(Uses uses, Node root) {
        this.uses = uses;
        this.root = root;
    }

    static void find(Program program, boolean epilogues, Edits edits) {
        Uses uses = new Uses(program);
        BitSet grouped = new BitSet();
        for (Node node : program.nodes().reversed()) {
            if (node.operation() instanceof Elementwise
                    && !grouped.get(node.output().id())) {
                Fusion group = new Fusion(uses, node);
                group.grow(grouped, epilogues);
                group.replace(epilogues ? group.feeder(source -> isAnchor(source.operation())) : null, edits);
            }
        }
    }

    private static boolean isAnchor(Operation operation) {
        return operation instanceof MatMul || operation instanceof IntegerMatMul || operation instanceof Conv;
    }

    /** Whether a node adds a bias to a result that only it reads, which the product or convolution can do for nothing. */
    private boolean isBias(Node node) {
        return node.operation() == Binary.ADD
                && node.input(0)
                        .producer()
                        .filter(sums -> isAnchor(sums.operation()))
                        .isPresent()
                && uses.count(node.input(0)) == 1
                && node.input(1).type().size() < node.input(0).type().size();
    }

    private void grow(BitSet grouped, boolean epilogues) {
        boolean biased = false;
        Node next = root;
        while (next != null && members.size() < MAX_STEPS) {
            members.add(next);
            grouped.set(next.output().id());
            outside.remove(next.output().id());
            BitSet counted = new BitSet();
            for (Value operand : next.inputs()) {
                outside.put(operand.id(), operand);
                readers.merge(operand.id(), counted.get(operand.id()) ? 0 : 1, Integer::sum);
                counted.set(operand.id());
            }
            // A group has one anchor. Where two branches meet, the other one keeps its bias.
            biased |= epilogues && isBias(next);
            boolean anchored = biased;
            next = feeder(node -> node.operation() instanceof Elementwise && !(anchored && isBias(node)));
        }
    }

    /** The latest node of a wanted kind whose result has the group's shape and is read by the group alone. */
    private @Nullable Node feeder(Predicate<Node> wanted) {
        for (Value value : outside.descendingMap().values()) {
            Node producer = value.producer().orElse(null);
            if (producer != null
                    && wanted.test(producer)
                    && value.type().hasShapeOf(root.output().type())
                    && uses.count(value) == readers.getOrDefault(value.id(), 0)) {
                return producer;
            }
        }
        return null;
    }

    private void replace(@Nullable Node anchor, Edits edits) {
        if (anchor == null) {
            List<Value> operands = List.copyOf(outside.values());
            if (members.size() > 1) {
                edits.replace(root, terms -> terms.apply(chainOver(operands), operands));
            }
            return;
        }
        outside.remove(anchor.output().id());
        List<Value> chainInputs = new ArrayList<>(outside.values());
        chainInputs.addFirst(anchor.output());
        List<Value> operands = new ArrayList<>(anchor.inputs());
        operands.addAll(outside.values());
        WithEpilogue fused =
                new WithEpilogue(anchor.operation(), anchor.inputs().size(), chainOver(chainInputs));
        edits.replace(root, terms -> {
            terms.label(anchor.label());
            return terms.apply(fused, operands);
        });
    }

    private Chain chainOver(List<Value> inputs) {
        List<Integer> registers = new ArrayList<>();
        for (Value input : inputs) {
            registers.add(input.id());
        }
        List<Chain.Step> steps = new ArrayList<>();
        for (Node member : members.reversed()) {
            int[] read = new int[member.inputs().size()];
            for (int i = 0; i < read.length; i++) {
                read[i] = registers.indexOf(member.input(i).id());
            }
            Value result = member.output();
            steps.add(new Chain.Step(
                    (Elementwise) member.operation(),
                    Ints.of(read),
                    result.type().elementType()));
            registers.add(result.id());
        }
        return new Chain(inputs.size(), List.copyOf(steps));
    }
}
