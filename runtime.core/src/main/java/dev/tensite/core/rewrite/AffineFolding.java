package dev.tensite.core.rewrite;

import dev.tensite.ElementType;
import dev.tensite.TensorType;
import dev.tensite.core.composite.LayerNorm;
import dev.tensite.core.graph.Shapes;
import dev.tensite.core.graph.Uses;
import dev.tensite.core.trace.Term;
import dev.tensite.core.trace.WeightScope;
import dev.tensite.program.Conv;
import dev.tensite.program.Elementwise.Binary;
import dev.tensite.program.Ints;
import dev.tensite.program.Node;
import dev.tensite.program.Program;
import dev.tensite.program.Value;
import dev.tensite.program.View;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Moves the scales and shifts that follow a convolution into its weights, and those after a layer norm into it. */
final class AffineFolding {
    private AffineFolding() {}

    static void find(Program program, Uses uses, Edits edits) {
        for (Node node : program.nodes()) {
            if (node.operation() instanceof Conv && Match.isFloat32(node)) {
                afterConv(node, uses, edits);
            } else if (node.operation() instanceof LayerNorm) {
                afterLayerNorm(node, uses, edits);
            }
        }
    }

    private static void afterConv(Node conv, Uses uses, Edits edits) {
        if (!isStable(conv.input(1))) {
            return;
        }
        List<Node> steps = new ArrayList<>();
        Value current = conv.output();
        for (Node next = uses.onlyReader(current);
                next != null && isPerChannelStep(next, current);
                next = uses.onlyReader(current)) {
            steps.add(next);
            current = next.output();
        }
        boolean plainBias = steps.size() == 1 && steps.getFirst().operation() == Binary.ADD;
        if (!steps.isEmpty() && !plainBias) {
            edits.replace(steps.getLast(), terms -> foldedConv(conv, steps, terms));
        }
    }

    private static boolean isPerChannelStep(Node node, Value current) {
        if (!(node.operation() instanceof Binary operation)) {
            return false;
        }
        boolean affine = switch (operation) {
            case ADD, MUL -> true;
            case SUB, DIV -> Match.same(node.input(0), current);
            default -> false;
        };
        Value operand = Match.other(node, current);
        TensorType type = operand.type();
        int channelAxis = type.rank() - current.type().rank() + 1;
        return affine
                && isStable(operand)
                && Shapes.fitsInto(type, current.type())
                && type.size() == (channelAxis < 0 ? 1 : type.extent(channelAxis))
                && isModerate(operand, operation == Binary.DIV);
    }

    /** Whether arithmetic on the value gives the same weight in every trace. */
    private static boolean isStable(Value value) {
        return value.constant().filter(WeightScope::isStable).isPresent();
    }

    /** An infinite or enormous factor would overflow in the weights although the original sums do not. */
    private static boolean isModerate(Value operand, boolean divisor) {
        for (float element : operand.constant().orElseThrow().tensor().toFloatArray()) {
            if (!(Math.abs(divisor ? 1 / element : element) < 0x1p40)) {
                return false;
            }
        }
        return true;
    }

    private static Term foldedConv(Node conv, List<Node> steps, Rebuild terms) {
        Term scale = null;
        Term shift = null;
        Value current = conv.output();
        for (Node step : steps) {
            Binary operation = (Binary) step.operation();
            Term operand = terms.of(Match.other(step, current)).reshape(-1);
            if (operation == Binary.MUL || operation == Binary.DIV) {
                scale = (scale == null ? operand.scalar(1) : scale).zip(operation, operand);
                shift = shift == null ? null : shift.zip(operation, operand);
            } else {
                shift = (shift == null ? operand.scalar(0) : shift).zip(operation, operand);
            }
            current = step.output();
        }
        Term weights = terms.of(conv.input(1));
        Term scaled = scale == null ? weights : weights.mul(alongFirstAxis(scale, weights.rank()));
        Term result = weights.trace().apply(conv.operation(), terms.of(conv.input(0)), scaled);
        return shift == null ? result : result.add(alongFirstAxis(shift, weights.rank() - 1));
    }

    private static Term alongFirstAxis(Term vector, int rank) {
        int[] shape = Ints.repeat(1, rank).toArray();
        shape[0] = vector.size();
        return vector.reshape(shape);
    }

    private static void afterLayerNorm(Node norm, Uses uses, Edits edits) {
        if (!isFilledWith(norm.input(2), 0)) {
            return;
        }
        Node scaling = isFilledWith(norm.input(1), 1) ? rowStep(norm.output(), Binary.MUL, uses) : null;
        Value scaled = scaling == null ? norm.output() : scaling.output();
        Node shifting = rowStep(scaled, Binary.ADD, uses);
        Node last = shifting == null ? scaling : shifting;
        if (last != null) {
            Value scale = scaling == null ? norm.input(1) : Match.other(scaling, norm.output());
            Value bias = shifting == null ? norm.input(2) : Match.other(shifting, scaled);
            edits.replace(last, terms -> {
                Term x = terms.of(norm.input(0));
                return x.trace()
                        .apply(
                                norm.operation(),
                                x,
                                terms.of(scale).reshape(-1),
                                terms.of(bias).reshape(-1));
            });
        }
    }

    /** The only reader of some rows, if it combines each of them with one other row. */
    private static @Nullable Node rowStep(Value rows, Binary operation, Uses uses) {
        Node reader = uses.onlyReader(rows);
        if (reader == null || reader.operation() != operation) {
            return null;
        }
        Value row = Match.other(reader, rows);
        boolean isRow = row.type().rank() > 0
                && row.type().size() == rows.type().extent(-1)
                && row.type().size() == row.type().extent(-1);
        return isRow && !Match.same(row, rows) && Shapes.fitsInto(row.type(), rows.type()) ? reader : null;
    }

    private static boolean isFilledWith(Value row, float wanted) {
        Value source = row.producer()
                .filter(node -> node.operation() instanceof View)
                .map(node -> node.input(0))
                .orElse(row);
        if (source.constant().isEmpty() || source.type().elementType() != ElementType.FLOAT32) {
            return false;
        }
        for (float element : source.constant().get().tensor().toFloatArray()) {
            if (element != wanted) {
                return false;
            }
        }
        return true;
    }
}
