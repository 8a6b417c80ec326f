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
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Recognises a product, its scaling and masks, a softmax and a second product as {@link Attention}. */
final class AttentionPattern {
    private static final MatMul PRODUCT = new MatMul();
    private static final Elementwise SELECT = new Elementwise.Select();

    /** A mask, and a bias by position. */
    private static final int MOST_ADDENDS = 2;

    private final Uses uses;
    private final Edits edits;

    /** By the ids of their addends. All layers of a model tend to have the same. */
    private final Map<List<Integer>, Term> masks = new HashMap<>();

    /** The second product, and whether it gets zeros for weights that are NaN. */
    private record Mixing(Node product, boolean guarded) {}

    private AttentionPattern(Uses uses, Edits edits) {
        this.uses = uses;
        this.edits = edits;
    }

    static void find(Program program, Uses uses, Edits edits) {
        AttentionPattern pattern = new AttentionPattern(uses, edits);
        for (Node node : program.nodes()) {
            if (node.operation() instanceof MatMul && Match.isFloat32(node)) {
                pattern.takeWeights(node);
            }
        }
    }

    private void takeWeights(Node product) {
        Value weights = product.input(0);
        Value guarded = underGuard(weights);
        Value scores = Match.under(
                guarded == null ? weights : guarded, new Softmax(weights.type().rank() - 1));
        if (scores != null && uses.count(weights) == 1 && !Match.same(weights, product.input(1))) {
            Mixing mixing = new Mixing(product, guarded != null);
            if (!takeAddends(mixing, scores, List.of())) {
                takeSelection(mixing, scores);
            }
        }
    }

    /** The {@code x} of {@code isNaN(x) ? 0 : x}, if nothing else reads it. */
    private @Nullable Value underGuard(Value value) {
        Node select = Match.made(value, SELECT);
        if (select == null) {
            return null;
        }
        Value x = select.input(2);
        Node test = Match.made(Match.under(select.input(0), Elementwise.Unary.NOT), Elementwise.Compare.EQUAL);
        boolean matches = test != null
                && Match.same(test.input(0), x)
                && Match.same(test.input(1), x)
                && Match.number(select.input(1)) == 0
                && x.type().equals(value.type());
        return matches && uses.count(x) == 2 ? x : null;
    }

    /** Looks for the product under the additions that lead to the scores, and returns whether it was there. */
    private boolean takeAddends(Mixing mixing, Value scores, List<Value> addends) {
        if (uses.count(scores) > 1) {
            return false;
        }
        Node sum = Match.made(scores, Elementwise.Binary.ADD);
        if (sum == null) {
            return replace(mixing, scores, false, terms -> sumOf(terms, addends));
        }
        for (int side = 0; side < 2 && addends.size() < MOST_ADDENDS; side++) {
            List<Value> more = new ArrayList<>(addends);
            more.addFirst(sum.input(1 - side));
            if (Shapes.fitsInto(more.getFirst().type(), sum.input(side).type())
                    && takeAddends(mixing, sum.input(side), more)) {
                return true;
            }
        }
        return false;
    }

    /** Looks for the product under a choice between its scores and a number that hides them. */
    private void takeSelection(Mixing mixing, Value masked) {
        Node select = Match.made(masked, SELECT);
        if (select == null || uses.count(masked) > 1) {
            return;
        }
        boolean hidesIfTrue = Match.number(select.input(1)) <= Attention.REPLACING;
        Value scores = select.input(hidesIfTrue ? 2 : 1);
        double fill = Match.number(select.input(hidesIfTrue ? 1 : 2));
        if (fill <= Attention.REPLACING && scores.type().equals(masked.type()) && uses.count(scores) == 1) {
            replace(mixing, scores, true, terms -> {
                Term like = terms.of(scores);
                Term ifTrue = like.scalar(hidesIfTrue ? fill : 0);
                return List.of(terms.of(select.input(0)).select(ifTrue, like.scalar(hidesIfTrue ? 0 : fill)));
            });
        }
    }

    private boolean replace(Mixing mixing, Value scores, boolean replaces, Function<Rebuild, List<Term>> mask) {
        Scaled scaled = Match.unscale(scores);
        Node product = Match.made(scaled.value(), PRODUCT);
        if (product == null || uses.count(scaled.value()) > 1) {
            return false;
        }
        // Some exporters scale the queries, or both sides by a root of the scale, before the product.
        Scaled queries = Match.unscale(product.input(0));
        Scaled keys = Match.unscale(product.input(1));
        Attention attention =
                new Attention(scaled.factor() * queries.factor() * keys.factor(), replaces, mixing.guarded);
        edits.replace(mixing.product, terms -> {
            List<Term> operands =
                    new ArrayList<>(terms.of(List.of(queries.value(), keys.value(), mixing.product.input(1))));
            operands.addAll(mask.apply(terms));
            return operands.getFirst().trace().apply(attention, operands);
        });
        return true;
    }

    /** One term, or none without addends. */
    private List<Term> sumOf(Rebuild terms, List<Value> addends) {
        if (addends.size() < 2) {
            return terms.of(addends);
        }
        Value first = addends.getFirst();
        Value second = addends.getLast();
        return List.of(masks.computeIfAbsent(
                List.of(first.id(), second.id()), _ -> terms.of(first).add(terms.of(second))));
    }
}
