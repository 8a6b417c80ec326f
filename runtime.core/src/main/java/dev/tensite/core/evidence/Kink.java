package dev.tensite.core.evidence;

import dev.tensite.ElementType;
import dev.tensite.Tensor;
import dev.tensite.TensorType;
import dev.tensite.core.reference.Interpreter;
import dev.tensite.program.Elementwise;
import dev.tensite.program.Node;
import dev.tensite.program.Reshape;
import dev.tensite.program.Value;
import dev.tensite.program.View;
import dev.tensite.site.CallContext;
import java.util.List;
import java.util.Optional;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/**
 * A select on a comparison with a constant, whose two branches meet at that constant, as in a leaky rectifier. It does
 * not matter which branch a value next to the threshold takes, so such a select is no step.
 */
final class Kink {
    /** Enough for the branches of activations; a longer one is taken for a step. */
    private static final int MAX_DEPTH = 8;

    /** Far below any tolerance, and above what a float32 constant loses. */
    private static final double MAX_RELATIVE_GAP = 1e-6;

    private static final TensorType REAL = TensorType.of(ElementType.FLOAT64);

    private final Value compared;
    private final double threshold;

    private Kink(Value compared, double threshold) {
        this.compared = compared;
        this.threshold = threshold;
    }

    /** The value that a node branches on, if the node is such a select. */
    static Optional<Value> of(Node node) {
        if (!(node.operation() instanceof Elementwise.Select)) {
            return Optional.empty();
        }
        return comparisonOf(node.input(0)).stream()
                .flatMap(comparison -> Stream.of(
                        new Kink(comparison.input(0), uniform(comparison.input(1))),
                        new Kink(comparison.input(1), uniform(comparison.input(0)))))
                .filter(kink -> kink.joins(node.input(1), node.input(2)))
                .map(kink -> kink.compared)
                .findFirst();
    }

    private static Optional<Node> comparisonOf(Value condition) {
        return condition
                .producer()
                .flatMap(node -> node.operation() == Elementwise.Unary.NOT
                        ? node.input(0).producer()
                        : Optional.of(node))
                .filter(node -> node.operation() instanceof Elementwise.Compare);
    }

    private boolean joins(Value one, Value other) {
        double left = atThreshold(one, MAX_DEPTH);
        double right = atThreshold(other, MAX_DEPTH);
        return Double.isFinite(threshold)
                && Double.isFinite(left)
                && Math.abs(left - right) <= MAX_RELATIVE_GAP * Math.abs(left);
    }

    /** What every element of a value is where the compared one equals the threshold; NaN if that is not known. */
    private double atThreshold(Value value, int depth) {
        if (value.id() == compared.id()) {
            return threshold;
        }
        Node node = value.producer().orElse(null);
        boolean computed = node != null
                && (node.operation() instanceof Elementwise.Unary || node.operation() instanceof Elementwise.Binary);
        if (node == null || !computed || depth == 0 || !isFloat(value)) {
            return uniform(value);
        }
        double[] operands = node.inputs().stream()
                .mapToDouble(input -> atThreshold(input, depth - 1))
                .toArray();
        // A slope need not be known, nor be the same for all elements.
        if (node.operation() == Elementwise.Binary.MUL && (operands[0] == 0 || operands[1] == 0)) {
            return 0;
        }
        if (DoubleStream.of(operands).anyMatch(Double::isNaN)) {
            return Double.NaN;
        }
        List<Tensor> scalars =
                DoubleStream.of(operands).mapToObj(Tensor::scalar).toList();
        return Interpreter.evaluate(node.operation(), scalars, List.of(REAL), "a branch", CallContext.unobserved())
                .getFirst()
                .toDoubleArray()[0];
    }

    /** The one element of a float constant, however it is broadcast; NaN for any other value. */
    private static double uniform(Value value) {
        Value source = value.producer()
                .filter(node -> node.operation() instanceof View || node.operation() instanceof Reshape)
                .map(node -> node.input(0))
                .orElse(value);
        return source.constant()
                .filter(constant -> isFloat(source) && constant.type().size() == 1)
                .map(constant -> constant.tensor().cast(ElementType.FLOAT64).toDoubleArray()[0])
                .orElse(Double.NaN);
    }

    private static boolean isFloat(Value value) {
        return value.type().elementType().isFloat();
    }
}
