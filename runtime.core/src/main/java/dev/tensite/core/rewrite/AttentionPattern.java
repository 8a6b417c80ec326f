package dev.tensite.core.rewrite;

import dev.tensite.core.composite.Attention;
import dev.tensite.core.composite.Softmax;
import dev.tensite.core.graph.Shapes;
import dev.tensite.core.graph.Uses;
import dev.tensite.core.rewrite.Match.Scaled;
import dev.tensite.program.Elementwise;
import dev.tensite.program.MatMul;
import dev.tensite.program.Node;
import dev.tensite.program.Program;
import dev.tensite.program.Value;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Recognises a product, its scaling and mask, a softmax and a second product as {@link Attention}. */
final class AttentionPattern {
    private static final MatMul PRODUCT = new MatMul();

    private AttentionPattern() {}

    static void find(Program program, Uses uses, Edits edits) {
        for (Node node : program.nodes()) {
            if (!(node.operation() instanceof MatMul) || !Match.isFloat32(node)) {
                continue;
            }
            Value weights = node.input(0);
            Value scores = Match.under(weights, new Softmax(weights.type().rank() - 1));
            if (scores == null || uses.count(weights) > 1 || Match.same(weights, node.input(1))) {
                continue;
            }
            Node sum = uses.count(scores) == 1 ? Match.made(scores, Elementwise.Binary.ADD) : null;
            if (sum == null) {
                replace(node, scores, null, uses, edits);
            } else if (!replace(node, sum.input(0), sum.input(1), uses, edits)) {
                replace(node, sum.input(1), sum.input(0), uses, edits);
            }
        }
    }

    private static boolean replace(Node root, Value scores, @Nullable Value mask, Uses uses, Edits edits) {
        Scaled scaled = Match.unscale(scores);
        Node product = Match.made(scaled.value(), PRODUCT);
        if (product == null
                || uses.count(scores) > 1
                || uses.count(scaled.value()) > 1
                || (mask != null && !Shapes.fitsInto(mask.type(), scores.type()))) {
            return false;
        }
        // Some exporters scale the queries, or both sides by a root of the scale, before the product.
        Scaled queries = Match.unscale(product.input(0));
        Scaled keys = Match.unscale(product.input(1));
        List<Value> operands = new ArrayList<>(List.of(queries.value(), keys.value(), root.input(1)));
        if (mask != null) {
            operands.add(mask);
        }
        Attention attention = new Attention(scaled.factor() * queries.factor() * keys.factor());
        edits.replace(root, terms -> terms.apply(attention, operands));
        return true;
    }
}
