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
            } else if (node.operation() instanceof LayerNorm norm && isFilledWith(node.input(2), 0)) {
                Value scale = isFilledWith(node.input(1), 1) ? null : node.input(1);
                normalise(node, norm, node.input(0), scale, uses, edits);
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

    /** Makes one layer norm of a node that normalises {@code x} without a bias, and of the row steps after it. */
    static void normalise(Node node, LayerNorm norm, Value x, @Nullable Value ownScale, Uses uses, Edits edits) {
        Node scaling = ownScale == null ? rowStep(node.output(), Binary.MUL, uses) : null;
        Node scaled = scaling == null ? node : scaling;
        Node shifting = rowStep(scaled.output(), Binary.ADD, uses);
        Value scale = scaling == null ? ownScale : Match.other(scaling, node.output());
        Value bias = shifting == null ? null : Match.other(shifting, scaled.output());
        edits.replace(shifting == null ? scaled : shifting, terms -> {
            Term rows = terms.of(x);
            return rows.trace().apply(norm, rows, rowOr(1, scale, rows, terms), rowOr(0, bias, rows, terms));
        });
    }

    private static Term rowOr(double absent, @Nullable Value row, Term rows, Rebuild terms) {
        if (row == null) {
            return LayerNorm.filled(rows, absent);
        }
        return row.type().rank() == 1 ? terms.of(row) : terms.of(row).reshape(rows.extent(-1));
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

    static boolean isFilledWith(Value row, float wanted) {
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
