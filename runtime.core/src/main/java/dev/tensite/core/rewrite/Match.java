package dev.tensite.core.rewrite;

import dev.tensite.ElementType;
import dev.tensite.TensorMemory;
import dev.tensite.program.Elementwise.Binary;
import dev.tensite.program.Fold;
import dev.tensite.program.Ints;
import dev.tensite.program.Node;
import dev.tensite.program.Operation;
import dev.tensite.program.Reduce;
import dev.tensite.program.Value;
import org.jspecify.annotations.Nullable;

/** Questions that patterns ask about a float32 value. Each answers null, or NaN, when the value is something else. */
final class Match {
    /** Exporters write constants such as the root of 2 with as few as six digits. */
    private static final double TOLERANCE = 4e-6;

    /** A value times a number. */
    record Scaled(Value value, double factor) {}

    private Match() {}

    static boolean isFloat32(Node node) {
        return node.output().type().elementType() == ElementType.FLOAT32;
    }

    static boolean same(@Nullable Value left, @Nullable Value right) {
        return left != null && right != null && left.id() == right.id();
    }

    /** The node that computes the value with the given operation. */
    static @Nullable Node made(@Nullable Value value, Operation operation) {
        Node producer = value == null ? null : value.producer().orElse(null);
        return producer != null && operation.equals(producer.operation()) ? producer : null;
    }

    /** The operand of the given unary operation. */
    static @Nullable Value under(@Nullable Value value, Operation operation) {
        Node node = made(value, operation);
        return node == null ? null : node.input(0);
    }

    /** The one element of a constant. */
    static double number(Value value) {
        boolean single = value.type().size() == 1 && value.type().elementType() == ElementType.FLOAT32;
        return single && value.constant().isPresent()
                ? TensorMemory.floats(value.constant().get().tensor())[0]
                : Double.NaN;
    }

    static boolean near(double actual, double wanted) {
        return Math.abs(actual - wanted) <= TOLERANCE * Math.abs(wanted);
    }

    /** The operand that the given one is combined with. */
    static Value other(Node binary, Value operand) {
        return binary.input(same(binary.input(0), operand) ? 1 : 0);
    }

    /** Takes off one multiplication or division by a number, if there is one; the factor is 1 otherwise. */
    static Scaled unscale(Value value) {
        Node product = made(value, Binary.MUL);
        Node quotient = made(value, Binary.DIV);
        for (int side = 0; product != null && side < 2; side++) {
            double factor = number(product.input(side));
            if (isUsable(factor) && product.input(1 - side).type().equals(value.type())) {
                return new Scaled(product.input(1 - side), factor);
            }
        }
        if (quotient != null && quotient.input(0).type().equals(value.type())) {
            double factor = 1 / number(quotient.input(1));
            if (isUsable(factor)) {
                return new Scaled(quotient.input(0), factor);
            }
        }
        return new Scaled(value, 1);
    }

    /** Factors are multiplied together, which must not overflow or vanish in float32. */
    private static boolean isUsable(double factor) {
        return Math.abs(factor) > 0x1p-32 && Math.abs(factor) < 0x1p32;
    }

    /** The {@code x} of {@code factor * x}. */
    static @Nullable Value times(@Nullable Value value, double factor) {
        Scaled scaled = value == null ? null : unscale(value);
        return scaled != null && near(scaled.factor(), factor) ? scaled.value() : null;
    }

    /** The {@code x} of {@code x * x} or {@code pow(x, 2)}. */
    static @Nullable Value squareOf(@Nullable Value value) {
        Node product = made(value, Binary.MUL);
        if (product != null && same(product.input(0), product.input(1))) {
            return product.input(0);
        }
        return powerOf(value, 2);
    }

    static @Nullable Value powerOf(@Nullable Value value, int exponent) {
        Node power = made(value, Binary.POW);
        return power != null && number(power.input(1)) == exponent ? power.input(0) : null;
    }

    /** The {@code x} whose last axis the value is the mean of. */
    static @Nullable Value rowMeanOf(Value value) {
        Scaled scaled = unscale(value);
        Value x =
                under(scaled.value(), new Reduce(Fold.SUM, Ints.of(value.type().rank() - 1)));
        return x != null && Math.abs(scaled.factor() * x.type().extent(-1) - 1) < 2e-7 ? x : null;
    }
}
