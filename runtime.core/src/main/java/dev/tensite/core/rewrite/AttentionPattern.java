package dev.tensite.core.rewrite;

import dev.tensite.core.composite.Attention;
import dev.tensite.core.composite.Softmax;
import dev.tensite.core.graph.Shapes;
import dev.tensite.core.graph.Uses;
import dev.tensite.core.rewrite.Match.Scaled;
import dev.tensite.core.trace.Term;
import dev.tensite.program.Elementwise;
import dev.tensite.program.MatMul;
import dev.tensite.program.Node;
import dev.tensite.program.Program;
import dev.tensite.program.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Recognises a product, its scaling and masks, a softmax and a second product as {@link Attention}. */
final class AttentionPattern {
    private static final MatMul PRODUCT = new MatMul();

    /** A mask, and a bias by position. */
    private static final int MOST_ADDENDS = 2;

    private final Uses uses;
    private final Edits edits;

    /** By the ids of their addends. All layers of a model tend to have the same. */
    private final Map<List<Integer>, Term> masks = new HashMap<>();

    private AttentionPattern(Uses uses, Edits edits) {
        this.uses = uses;
        this.edits = edits;
    }

    static void find(Program program, Uses uses, Edits edits) {
        AttentionPattern pattern = new AttentionPattern(uses, edits);
        for (Node node : program.nodes()) {
            if (!(node.operation() instanceof MatMul) || !Match.isFloat32(node)) {
                continue;
            }
            Value weights = node.input(0);
            Value scores = Match.under(weights, new Softmax(weights.type().rank() - 1));
            if (scores != null && uses.count(weights) == 1 && !Match.same(weights, node.input(1))) {
                pattern.takeAddends(node, scores, List.of());
            }
        }
    }

    /** Looks for the product under the additions that lead to the scores, and returns whether it was there. */
    private boolean takeAddends(Node root, Value scores, List<Value> addends) {
        if (uses.count(scores) > 1) {
            return false;
        }
        Node sum = Match.made(scores, Elementwise.Binary.ADD);
        if (sum == null) {
            return replace(root, scores, addends);
        }
        for (int side = 0; side < 2 && addends.size() < MOST_ADDENDS; side++) {
            List<Value> more = new ArrayList<>(addends);
            more.addFirst(sum.input(1 - side));
            if (Shapes.fitsInto(more.getFirst().type(), sum.input(side).type())
                    && takeAddends(root, sum.input(side), more)) {
                return true;
            }
        }
        return false;
    }

    private boolean replace(Node root, Value scores, List<Value> addends) {
        Scaled scaled = Match.unscale(scores);
        Node product = Match.made(scaled.value(), PRODUCT);
        if (product == null || uses.count(scaled.value()) > 1) {
            return false;
        }
        // Some exporters scale the queries, or both sides by a root of the scale, before the product.
        Scaled queries = Match.unscale(product.input(0));
        Scaled keys = Match.unscale(product.input(1));
        Attention attention = new Attention(scaled.factor() * queries.factor() * keys.factor());
        edits.replace(root, terms -> {
            List<Term> operands = new ArrayList<>(terms.of(List.of(queries.value(), keys.value(), root.input(1))));
            if (!addends.isEmpty()) {
                operands.add(mask(terms, addends));
            }
            return operands.getFirst().trace().apply(attention, operands);
        });
        return true;
    }

    private Term mask(Rebuild terms, List<Value> addends) {
        Term first = terms.of(addends.getFirst());
        if (addends.size() == 1) {
            return first;
        }
        Value second = addends.getLast();
        return masks.computeIfAbsent(List.of(addends.getFirst().id(), second.id()), _ -> first.add(terms.of(second)));
    }
}
