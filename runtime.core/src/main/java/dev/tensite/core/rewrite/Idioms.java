package dev.tensite.core.rewrite;

import static dev.tensite.core.rewrite.Match.made;
import static dev.tensite.core.rewrite.Match.near;
import static dev.tensite.core.rewrite.Match.number;
import static dev.tensite.core.rewrite.Match.same;
import static dev.tensite.core.rewrite.Match.times;
import static dev.tensite.core.rewrite.Match.under;

import dev.tensite.core.composite.Gelu;
import dev.tensite.core.composite.LayerNorm;
import dev.tensite.core.composite.Softmax;
import dev.tensite.core.graph.Uses;
import dev.tensite.core.rewrite.Match.Scaled;
import dev.tensite.core.trace.Composite;
import dev.tensite.core.trace.Term;
import dev.tensite.program.Elementwise.Binary;
import dev.tensite.program.Elementwise.Unary;
import dev.tensite.program.Fold;
import dev.tensite.program.Ints;
import dev.tensite.program.Node;
import dev.tensite.program.Program;
import dev.tensite.program.Reduce;
import dev.tensite.program.Value;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Recognises layer norm, GELU and softmax where exporters have spelled them out, and turns small powers into products. */
final class Idioms {
    /** A composite of one operand. */
    private record Found(Value x, Composite composite) {}

    private Idioms() {}

    static void find(Program program, Set<String> operations, Uses uses, Edits edits) {
        boolean layerNorm = operations.contains(LayerNorm.ID);
        boolean gelu = operations.contains(Gelu.ID);
        boolean softmax = operations.contains(Softmax.ID);
        for (Node node : program.nodes()) {
            if (!(node.operation() instanceof Binary operation) || !Match.isFloat32(node)) {
                continue;
            }
            if (operation == Binary.POW) {
                smallPower(node, edits);
                continue;
            }
            boolean product = operation == Binary.MUL || operation == Binary.DIV;
            Found found = product && layerNorm ? layerNorm(node) : null;
            found = found == null && product && gelu ? gelu(node) : found;
            found = found == null && operation == Binary.DIV && softmax ? softmax(node) : found;
            if (found instanceof Found(Value x, Composite composite)
                    && x.type().equals(node.output().type())) {
                if (composite instanceof LayerNorm norm) {
                    AffineFolding.normalise(node, norm, x, null, uses, edits);
                } else {
                    edits.replace(node, terms -> terms.apply(composite, List.of(x)));
                }
            }
        }
    }

    private static void smallPower(Node power, Edits edits) {
        double exponent = number(power.input(1));
        if ((exponent == 2 || exponent == 3)
                && power.input(0).type().equals(power.output().type())) {
            edits.replace(power, terms -> {
                Term x = terms.of(power.input(0));
                return exponent == 2 ? x.mul(x) : x.mul(x).mul(x);
            });
        }
    }

    /** Matches {@code d / root} and {@code d * (1 / root)}. */
    private static @Nullable Found layerNorm(Node node) {
        if (node.operation() == Binary.DIV) {
            return normalised(node.input(0), node.input(1));
        }
        for (int side = 0; side < 2; side++) {
            Node inverse = made(node.input(side), Binary.DIV);
            if (inverse != null && number(inverse.input(0)) == 1) {
                return normalised(node.input(1 - side), inverse.input(1));
            }
        }
        return null;
    }

    /** Matches {@code root = sqrt(mean(d * d) + epsilon)}, where {@code d} may be {@code x - mean(x)}. */
    private static @Nullable Found normalised(Value deviation, Value root) {
        Node sum = made(under(root, Unary.SQRT), Binary.ADD);
        for (int side = 0; sum != null && side < 2; side++) {
            double epsilon = number(sum.input(side));
            Value squared = Double.isNaN(epsilon) ? null : Match.squareOf(Match.rowMeanOf(sum.input(1 - side)));
            Value x = centredFrom(deviation);
            if (x != null && same(x, centredFrom(squared))) {
                return new Found(x, new LayerNorm(epsilon, true));
            }
            if (same(deviation, squared)) {
                return new Found(deviation, new LayerNorm(epsilon, false));
            }
        }
        return null;
    }

    private static @Nullable Value centredFrom(@Nullable Value deviation) {
        Node difference = made(deviation, Binary.SUB);
        return difference != null && same(difference.input(0), Match.rowMeanOf(difference.input(1)))
                ? difference.input(0)
                : null;
    }

    /** Matches {@code x * (1 + gate)} with a factor of a half on the product or on either side. */
    private static @Nullable Found gelu(Node node) {
        Scaled whole = Match.unscale(node.output());
        Node product = made(whole.value(), Binary.MUL);
        for (int side = 0; product != null && side < 2; side++) {
            Scaled shifted = Match.unscale(product.input(side));
            Value gate = plusOne(shifted.value());
            Value exact = times(under(gate, Unary.ERF), Math.sqrt(0.5));
            Value x = exact != null ? exact : cubicOf(times(under(gate, Unary.TANH), Gelu.SCALE));
            Value linear = product.input(1 - side);
            double missing = 0.5 / (whole.factor() * shifted.factor());
            if (x != null && (same(linear, x) ? near(missing, 1) : same(times(linear, missing), x))) {
                return new Found(x, new Gelu(exact == null));
            }
        }
        return null;
    }

    private static @Nullable Value plusOne(Value value) {
        Node sum = made(value, Binary.ADD);
        for (int side = 0; sum != null && side < 2; side++) {
            if (number(sum.input(side)) == 1) {
                return sum.input(1 - side);
            }
        }
        return null;
    }

    /** The {@code x} of {@code x + CUBIC * x^3}. */
    private static @Nullable Value cubicOf(@Nullable Value value) {
        Node sum = made(value, Binary.ADD);
        for (int side = 0; sum != null && side < 2; side++) {
            Value x = sum.input(side);
            Value cube = times(sum.input(1 - side), Gelu.CUBIC);
            Node product = made(cube, Binary.MUL);
            boolean multiplied = product != null
                    && (same(product.input(0), x) || same(product.input(1), x))
                    && same(Match.squareOf(Match.other(product, x)), x);
            if (multiplied || same(Match.powerOf(cube, 3), x)) {
                return x;
            }
        }
        return null;
    }

    /** Matches {@code e / sum(e)} with {@code e = exp(x - max(x))} along one axis. */
    private static @Nullable Found softmax(Node quotient) {
        Value powers = quotient.input(0);
        Node total = quotient.input(1).producer().orElse(null);
        Node shifted = made(under(powers, Unary.EXP), Binary.SUB);
        if (total != null
                && total.operation() instanceof Reduce(Fold fold, Ints axes)
                && fold == Fold.SUM
                && axes.size() == 1
                && same(total.input(0), powers)
                && shifted != null
                && same(shifted.input(0), under(shifted.input(1), new Reduce(Fold.MAX, axes)))) {
            return new Found(shifted.input(0), new Softmax(axes.get(0)));
        }
        return null;
    }
}
