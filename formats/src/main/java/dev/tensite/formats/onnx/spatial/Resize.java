package dev.tensite.formats.onnx.spatial;

import dev.tensite.BadRequestException;
import dev.tensite.ElementType;
import dev.tensite.Tensor;
import dev.tensite.core.graph.Shapes;
import dev.tensite.core.trace.Term;
import dev.tensite.formats.onnx.graph.Call;
import dev.tensite.formats.onnx.indexing.Axes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Resize and Upsample. Every mode is separable, so the axes are resampled one after another. */
final class Resize {
    private enum Aspect {
        STRETCH,
        NOT_LARGER,
        NOT_SMALLER
    }

    private Resize() {}

    static Term upsample(Call call) {
        Term scales = call.opset() < 9
                ? call.trace().constant(Tensor.of(call.attributes().reals("scales")))
                : call.input(1);
        Term x = call.input(0);
        return Resampling.beforeOpset11(call.attributes()).apply(x, byScales(x, Shapes.range(0, x.rank()), scales));
    }

    static Term resize(Call call) {
        if (call.opset() < 11) {
            return upsample(call);
        }
        Term x = call.input(0);
        int[] axes = Blocks.listedAxes(call.attributes(), x.rank());
        // Before opset 13 an empty tensor stood for an absent input.
        Optional<Term> scales = call.optional(2).filter(term -> term.size() > 0);
        Optional<Term> sizes = call.optional(3).filter(term -> term.size() > 0);
        if (scales.isPresent() == sizes.isPresent()) {
            throw new BadRequestException("it needs either scales or sizes, and not both");
        }
        Aspect aspect = call.attributes().choice("keep_aspect_ratio_policy", Aspect.STRETCH);
        List<Resampling.Axis> changes = scales.isPresent()
                ? byScales(x, axes, scales.get())
                : bySizes(x, axes, Axes.extents(sizes.orElseThrow(), axes.length, "sizes"), aspect);
        return Resampling.of(call.attributes(), call.optional(1)).apply(x, changes);
    }

    private static List<Resampling.Axis> byScales(Term x, int[] axes, Term scales) {
        float[] factors = x.trace()
                .read(Axes.ofShape(scales, "scales", axes.length))
                .cast(ElementType.FLOAT32)
                .toFloatArray();
        List<Resampling.Axis> changes = new ArrayList<>();
        for (int i = 0; i < axes.length; i++) {
            if (!(factors[i] > 0)) {
                throw new BadRequestException("scales must be positive, not " + factors[i]);
            }
            // In float32, 10 * 0.7 is 7 as its author meant; widened first, it would fall just short.
            float length = x.extent(axes[i]) * factors[i];
            int extent = factors[i] == 1 ? x.extent(axes[i]) : Shapes.extent((long) length);
            changes.add(new Resampling.Axis(axes[i], i, x.extent(axes[i]), extent, factors[i], length));
        }
        return changes;
    }

    private static List<Resampling.Axis> bySizes(Term x, int[] axes, int[] sizes, Aspect aspect) {
        double[] factors = new double[axes.length];
        Arrays.setAll(factors, i -> sizes[i] == x.extent(axes[i]) ? 1 : (double) sizes[i] / x.extent(axes[i]));
        List<Resampling.Axis> changes = new ArrayList<>();
        for (int i = 0; i < axes.length; i++) {
            int from = x.extent(axes[i]);
            double factor = switch (aspect) {
                case STRETCH -> factors[i];
                case NOT_LARGER -> Arrays.stream(factors).min().orElseThrow();
                case NOT_SMALLER -> Arrays.stream(factors).max().orElseThrow();
            };
            double length = aspect == Aspect.STRETCH ? sizes[i] : factor * from;
            changes.add(new Resampling.Axis(axes[i], i, from, Shapes.extent(Math.round(length)), factor, length));
        }
        return changes;
    }
}
