package dev.tensite.formats.onnx.layer;

import dev.tensite.ElementType;
import dev.tensite.InvalidModelException;
import dev.tensite.UnsupportedException;
import dev.tensite.core.composite.LayerNorm;
import dev.tensite.core.graph.Shapes;
import dev.tensite.core.trace.Term;
import dev.tensite.formats.onnx.graph.Attributes;
import dev.tensite.formats.onnx.graph.Call;
import dev.tensite.formats.onnx.indexing.Axes;
import dev.tensite.program.Elementwise.Binary;
import dev.tensite.program.Fold;
import dev.tensite.program.Ints;
import dev.tensite.program.Window;
import dev.tensite.program.WindowReduce;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The operators that scale elements by statistics of their neighbours. */
final class Normalisations {
    private static final float EPSILON = 1e-5f;

    private Normalisations() {}

    /** Inference is one product and one sum, which a rewrite folds into a convolution before it. */
    static List<Term> batch(Call call) {
        Term given = Axes.ofRankAtLeast(call.input(0), 1, "the input");
        Term x = (given.rank() == 1 ? given.unsqueeze(1) : given).widened();
        boolean training = call.attributes().flag("training_mode", false);
        if (!training && IntStream.range(1, 5).anyMatch(call::wants)) {
            throw new UnsupportedException(
                    "the statistics of training are given only with training_mode, from opset 14");
        }
        Term mean = statistic(call.input(3), x);
        Term variance = statistic(call.input(4), x);
        List<Term> outputs = new ArrayList<>();
        if (training) {
            int[] others = Shapes.splice(Shapes.range(0, x.rank()), 1, 2);
            mean = x.mean(others);
            variance = meanSquare(x.sub(mean), others);
            outputs.add(running(call, call.input(3), mean));
            outputs.add(running(call, call.input(4), variance));
        }
        Term scale = statistic(call.input(1), x).div(variance.add(epsilon(call)).sqrt());
        Term shift = statistic(call.input(2), x).sub(mean.mul(scale));
        outputs.addFirst(x.mul(scale).add(shift).cast(given.elementType()).reshape(given.shape()));
        return outputs;
    }

    /** With {@code spatial} off, which opsets before 9 allow, there is one value for each element of a sample. */
    private static Term statistic(Term values, Term x) {
        Term typed = values.cast(x.elementType());
        return values.rank() > 1 ? Axes.fitting(typed, "a statistic", x) : Axes.perChannel(typed, x);
    }

    private static Term running(Call call, Term before, Term current) {
        double momentum = call.attributes().real("momentum", 0.9f);
        return before.cast(current.elementType())
                .mul(momentum)
                .add(current.reshape(before.shape()).mul(1 - momentum))
                .cast(before.elementType());
    }

    static Term instance(Call call) {
        Term x = Axes.ofRankAtLeast(call.input(0), 2, "the input");
        Term y = LayerNorm.of(Axes.merge(x, 2, x.rank()), epsilon(call), true);
        return scaledByChannel(call, y).reshape(x.shape());
    }

    static Term group(Call call) {
        Term x = Axes.ofRankAtLeast(call.input(0), 2, "the input");
        Term groups = Axes.merge(Axes.split(x, 1, call.attributes().integer("num_groups")), 2, x.rank() + 1);
        Term y = LayerNorm.of(groups, epsilon(call), true);
        // Opset 18 has a scale and a bias for each group, and 21 for each channel.
        return scaledByChannel(call, call.opset() < 21 ? y : y.reshape(x.shape()))
                .reshape(x.shape());
    }

    private static Term scaledByChannel(Call call, Term y) {
        return y.mul(Axes.perChannel(call.input(1), y)).add(Axes.perChannel(call.input(2), y));
    }

    static List<Term> layer(Call call) {
        Term x = call.input(0);
        int axis = axis(call);
        Term y = rows(x, axis, call.input(1), call.optional(2), epsilon(call), true)
                .cast(x.elementType());
        if (!call.wants(1) && !call.wants(2)) {
            return List.of(y);
        }
        ElementType stash = call.attributes().elementType("stash_type", ElementType.FLOAT32);
        Term mean = x.widened().mean(Shapes.range(axis, x.rank()));
        return List.of(
                y,
                mean.cast(stash),
                inverseRoot(x.widened().sub(mean), axis, epsilon(call)).cast(stash));
    }

    static List<Term> rootMeanSquare(Call call) {
        Term x = call.input(0);
        Term scale = call.input(1);
        Term y = rows(x, axis(call), scale, Optional.empty(), epsilon(call), false)
                .cast(scale.elementType());
        if (!call.wants(1)) {
            return List.of(y);
        }
        ElementType stash = call.attributes().elementType("stash_type", ElementType.FLOAT32);
        return List.of(y, inverseRoot(x.widened(), axis(call), epsilon(call)).cast(stash));
    }

    /** Normalises over the axes from one on, then scales and shifts. The result is in the widened type. */
    static Term rows(Term input, int axis, Term scale, Optional<Term> bias, double epsilon, boolean centred) {
        Term x = input.widened();
        Term rows = Axes.merge(x, axis, x.rank());
        Term factor = Axes.fitting(scale, "the scale", x).cast(x.elementType());
        Optional<Term> shift =
                bias.map(term -> Axes.fitting(term, "the bias", x).cast(x.elementType()));
        if (isRow(factor, x, axis) && shift.map(term -> isRow(term, x, axis)).orElse(true)) {
            Term shiftRow = shift.map(term -> term.reshape(term.size())).orElseGet(() -> LayerNorm.filled(rows, 0));
            return LayerNorm.of(rows, factor.reshape(factor.size()), shiftRow, epsilon, centred)
                    .reshape(x.shape());
        }
        Term scaled = LayerNorm.of(rows, epsilon, centred).reshape(x.shape()).mul(factor);
        return shift.map(scaled::add).orElse(scaled);
    }

    private static boolean isRow(Term values, Term x, int axis) {
        return values.rank() <= x.rank() - axis && values.size() == Shapes.product(x.shape(), axis, x.rank());
    }

    /** One over the root mean square, over the axes from one on. */
    static Term inverseRoot(Term x, int axis, double epsilon) {
        return x.scalar(1)
                .div(meanSquare(x, Shapes.range(axis, x.rank())).add(epsilon).sqrt());
    }

    static Term meanVariance(Call call) {
        Term x = call.input(0);
        int[] axes = call.attributes().has("axes") ? call.attributes().integers("axes") : new int[] {0, 2, 3};
        Term deviation = x.sub(x.mean(axes));
        return deviation.div(meanSquare(deviation, axes).sqrt().add(1e-9));
    }

    static Term lp(Call call) {
        Term x = call.input(0);
        int axis = call.attributes().integer("axis", -1);
        int p = call.attributes().integer("p", 2);
        if (p != 1 && p != 2) {
            throw new InvalidModelException("attribute \"p\" is " + p + ", not 1 or 2");
        }
        Term norm = p == 1
                ? x.abs().reduce(Fold.SUM, axis)
                : x.mul(x).reduce(Fold.SUM, axis).sqrt();
        return norm.equalTo(x.scalar(0)).select(x.scalar(0), x.div(norm));
    }

    static Term localResponse(Call call) {
        Term x = Axes.ofRankAtLeast(call.input(0), 2, "the input");
        Attributes attributes = call.attributes();
        int size = attributes.integer("size");
        Term planes = Axes.merge(x, 2, x.rank());
        Ints ones = Ints.repeat(1, 3);
        Window channels =
                new Window(Ints.of(1, size, 1), ones, ones, Ints.of(0, (size - 1) / 2, 0), Ints.of(0, size / 2, 0));
        Term damping = call.trace()
                .apply(new WindowReduce(Fold.SUM, channels), planes.mul(planes))
                .mul((double) attributes.real("alpha", 1e-4f) / size)
                .add(attributes.real("bias", 1))
                .zip(Binary.POW, x.scalar(attributes.real("beta", 0.75f)));
        return planes.div(damping).reshape(x.shape());
    }

    private static Term meanSquare(Term x, int[] axes) {
        return x.mul(x).mean(axes);
    }

    private static int axis(Call call) {
        return Shapes.axis(call.attributes().integer("axis", -1), call.input(0).rank());
    }

    private static double epsilon(Call call) {
        return call.attributes().real("epsilon", EPSILON);
    }
}
