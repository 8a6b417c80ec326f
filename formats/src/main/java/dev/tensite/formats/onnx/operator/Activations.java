package dev.tensite.formats.onnx.operator;

import dev.tensite.core.composite.Gelu;
import dev.tensite.core.composite.Softmax;
import dev.tensite.core.graph.Shapes;
import dev.tensite.core.trace.Term;
import dev.tensite.formats.onnx.graph.Call;
import dev.tensite.formats.onnx.graph.Domain;
import dev.tensite.formats.onnx.graph.OperatorTable;
import dev.tensite.program.Elementwise.Unary;
import dev.tensite.program.Fold;
import java.util.Optional;
import java.util.function.BiFunction;

/** Activation functions, and the softmax family. */
final class Activations {
    private static final float SELU_ALPHA = 1.6732632f;
    private static final float SELU_GAMMA = 1.050701f;

    private enum Approximation {
        NONE,
        TANH
    }

    private Activations() {}

    static void addTo(OperatorTable table) {
        table.add("Celu", 12, Activations::celu).widened();
        table.add("Clip", 1, Activations::clip);
        table.add("Elu", 1, call -> elu(call.input(0), alpha(call, 1))).widened();
        table.add("Gelu", 20, Activations::gelu);
        table.add("HardSigmoid", 1, Activations::hardSigmoid).widened();
        table.add("HardSwish", 14, Activations::hardSwish).widened();
        table.add("Hardmax", 1, call -> alongAxis(call, Activations::hardmax));
        table.add("LeakyRelu", 1, Activations::leakyRelu).widened();
        table.add("LogSoftmax", 1, call -> alongAxis(call, Activations::logSoftmax))
                .widened();
        table.add("Mish", 18, Activations::mish).widened();
        table.add("PRelu", 1, Activations::parametricRelu);
        table.add(Domain.MICROSOFT, "QuickGelu", 1, call -> swish(call, 1.702f)).widened();
        table.add("Relu", 1, call -> call.input(0).max(0));
        table.add("Selu", 1, Activations::selu).widened();
        table.add("Shrink", 9, Activations::shrink).widened();
        table.add("Sigmoid", 1, call -> call.input(0).sigmoid());
        table.add("Softmax", 1, call -> alongAxis(call, Softmax::of));
        table.add("Softplus", 1, call -> softplus(call.input(0))).widened();
        table.add("Softsign", 1, Activations::softsign).widened();
        table.add("Swish", 24, call -> swish(call, 1)).widened();
        table.add("ThresholdedRelu", 1, Activations::thresholdedRelu).widened();
    }

    private static float alpha(Call call, float fallback) {
        return call.attributes().real("alpha", fallback);
    }

    private static Term celu(Call call) {
        Term x = call.input(0);
        float alpha = alpha(call, 1);
        return x.max(0).add(x.div(alpha).map(Unary.EXPM1).mul(alpha).min(0));
    }

    private static Term clip(Call call) {
        Term x = call.input(0);
        Term raised = bound(call, "min", 1).map(x::max).orElse(x);
        return bound(call, "max", 2).map(raised::min).orElse(raised);
    }

    private static Optional<Term> bound(Call call, String attribute, int input) {
        if (call.attributes().has(attribute)) {
            return Optional.of(call.input(0).scalar(call.attributes().real(attribute, 0)));
        }
        return call.has(input) ? Optional.of(call.scalar(input)) : Optional.empty();
    }

    private static Term whereNegative(Term x, Term replacement) {
        return x.lessThan(x.scalar(0)).select(replacement, x);
    }

    private static Term elu(Term x, float alpha) {
        return whereNegative(x, x.map(Unary.EXPM1).mul(alpha));
    }

    private static Term selu(Call call) {
        return elu(call.input(0), alpha(call, SELU_ALPHA)).mul(call.attributes().real("gamma", SELU_GAMMA));
    }

    private static Term gelu(Call call) {
        return Gelu.of(
                call.input(0), call.attributes().choice("approximate", Approximation.NONE) == Approximation.TANH);
    }

    private static Term hardSigmoid(Call call) {
        return ramp(call.input(0), alpha(call, 0.2f), call.attributes().real("beta", 0.5f));
    }

    private static Term hardSwish(Call call) {
        return call.input(0).mul(ramp(call.input(0), 1.0 / 6, 0.5));
    }

    private static Term ramp(Term x, double slope, double offset) {
        return x.mul(slope).add(offset).max(0).min(1);
    }

    private static Term leakyRelu(Call call) {
        Term x = call.input(0);
        return whereNegative(x, x.mul(alpha(call, 0.01f)));
    }

    private static Term parametricRelu(Call call) {
        Term x = call.input(0);
        Term slope = call.input(1);
        // Before numpy's broadcasting came to ONNX, a vector held one slope for each channel.
        boolean byChannel = call.opset() < 7 && slope.rank() == 1 && x.rank() > 2;
        return whereNegative(x, x.mul(byChannel ? Arithmetic.alignedAt(slope, 1, x.rank()) : slope));
    }

    private static Term mish(Call call) {
        Term x = call.input(0);
        return x.mul(softplus(x).tanh());
    }

    private static Term shrink(Call call) {
        float lambda = call.attributes().real("lambd", 0.5f);
        float bias = call.attributes().real("bias", 0);
        return Conversions.inFloats(call.input(0), x -> {
            Term above = x.scalar(lambda).lessThan(x).select(x.sub(bias), x.scalar(0));
            return x.lessThan(x.scalar(-lambda)).select(x.add(bias), above);
        });
    }

    /** In this form nothing overflows. */
    private static Term softplus(Term x) {
        return x.max(0).add(x.abs().neg().exp().map(Unary.LOG1P));
    }

    private static Term softsign(Call call) {
        Term x = call.input(0);
        return x.div(x.abs().add(1));
    }

    private static Term swish(Call call, float usualAlpha) {
        Term x = call.input(0);
        float alpha = alpha(call, usualAlpha);
        return x.mul((alpha == 1 ? x : x.mul(alpha)).sigmoid());
    }

    private static Term thresholdedRelu(Call call) {
        Term x = call.input(0);
        return x.scalar(alpha(call, 1)).lessThan(x).select(x, x.scalar(0));
    }

    /** Before opset 13 the axis was 1 by default, and was merged with all axes after it. */
    private static Term alongAxis(Call call, BiFunction<Term, Integer, Term> function) {
        Term x = call.input(0);
        boolean merges = call.opset() < 13;
        int axis = call.axis(merges ? 1 : -1, x);
        if (x.size() == 0) {
            return x;
        }
        if (!merges) {
            return function.apply(x, axis);
        }
        Term rows = x.reshape(Shapes.splice(x.shape(), axis, x.rank(), -1));
        return function.apply(rows, axis).reshape(x.shape());
    }

    private static Term logSoftmax(Term x, int axis) {
        Term shifted = x.sub(x.reduce(Fold.MAX, axis));
        return shifted.sub(shifted.exp().reduce(Fold.SUM, axis).log());
    }

    private static Term hardmax(Term x, int axis) {
        Term positions = Arithmetic.alignedAt(x.trace().iota(x.extent(axis)), axis, x.rank());
        return x.argSort(axis, true, 1).equalTo(positions).cast(x.elementType());
    }
}
