package dev.tensite.formats.onnx.quantised;

import dev.tensite.BadRequestException;
import dev.tensite.ElementType;
import dev.tensite.core.graph.Shapes;
import dev.tensite.core.trace.Term;
import dev.tensite.formats.onnx.graph.Call;
import dev.tensite.formats.onnx.indexing.Axes;
import dev.tensite.formats.onnx.indexing.Rounding;
import dev.tensite.program.Elementwise.Unary;
import dev.tensite.program.Fold;
import java.util.List;
import java.util.Optional;

/** Converts between floats and integers with a scale and a zero point. */
final class Quantisation {
    private Quantisation() {}

    static Term quantise(Call call) {
        Term x = call.input(0);
        Term scale = call.input(1);
        ElementType usual = call.optional(2).map(Term::elementType).orElse(ElementType.UINT8);
        ElementType target = call.attributes().elementType("output_dtype", usual);
        if (!target.isInteger() || (call.has(2) && target != usual)) {
            throw new BadRequestException("it cannot give " + target + " with a zero point of " + usual);
        }
        ElementType precision = call.attributes().elementType("precision", scale.elementType());
        ElementType divided = precision.isFloat() ? precision : ElementType.FLOAT64;
        Term steps = x.cast(divided).div(spread(call, scale.cast(divided)));
        return toIntegers(steps.widened(), call.optional(2).map(zero -> spread(call, zero)), target);
    }

    static Term dequantise(Call call) {
        Term scale = call.input(1);
        return toFloats(call.input(0), spread(call, scale), call.optional(2).map(zero -> spread(call, zero)))
                .cast(call.attributes().elementType("output_dtype", scale.elementType()));
    }

    /** Takes off the zero point and scales, in float32. */
    static Term toFloats(Term integers, Term scale, Optional<Term> zeroPoint) {
        Term x = integers.cast(ElementType.FLOAT32);
        return zeroPoint
                .map(zero -> x.sub(zero.cast(ElementType.FLOAT32)))
                .orElse(x)
                .mul(scale.cast(ElementType.FLOAT32));
    }

    /** Quantises to uint8 over the input's own range, widened to include zero. */
    static List<Term> dynamic(Call call) {
        Term x = call.input(0);
        int[] axes = Shapes.range(0, x.rank());
        Term least = x.reduce(Fold.MIN, axes).reshape().min(0);
        Term range = x.reduce(Fold.MAX, axes).reshape().max(0).sub(least);
        Term scale = range.equalTo(x.scalar(0)).select(x.scalar(1), range.div(255));
        Term zero = Rounding.toIntegers(least.neg().div(scale), ElementType.UINT8);
        return List.of(toIntegers(x.div(scale), Optional.of(zero), ElementType.UINT8), scale, zero);
    }

    /** Rounds to even, adds the zero point and saturates. */
    static Term toIntegers(Term steps, Optional<Term> zeroPoint, ElementType target) {
        Term rounded = steps.map(Unary.ROUND);
        Term shifted = zeroPoint
                .map(zero -> rounded.add(zero.cast(steps.elementType())))
                .orElse(rounded);
        return Rounding.saturate(shifted, target);
    }

    /** Lines up a scale or zero point with the first input: one for all, one per position of an axis, or per block. */
    private static Term spread(Call call, Term values) {
        Term x = call.input(0);
        int block = call.attributes().integer("block_size", 0);
        if (values.size() == 1 && (block == 0 || values.rank() <= 1)) {
            return values.reshape();
        }
        int axis = Shapes.axis(call.attributes().integer("axis", 1), x.rank());
        if (block == 0) {
            return Axes.along(Axes.ofShape(values, "a scale or zero point", x.extent(axis)), axis, x.rank());
        }
        int blocks = Math.ceilDiv(x.extent(axis), block);
        Axes.ofShape(values, "a scale or zero point", Shapes.splice(x.shape(), axis, axis + 1, blocks));
        Term repeated = values.unsqueeze(axis + 1)
                .broadcastTo(Shapes.splice(x.shape(), axis, axis + 1, blocks, Math.min(block, x.extent(axis))));
        return Axes.merge(repeated, axis, axis + 2).slice(axis, 0, x.extent(axis));
    }
}
