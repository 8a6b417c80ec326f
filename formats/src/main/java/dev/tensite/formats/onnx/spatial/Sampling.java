package dev.tensite.formats.onnx.spatial;

import dev.tensite.ElementType;
import dev.tensite.core.graph.Shapes;
import dev.tensite.core.trace.Term;
import dev.tensite.formats.onnx.graph.Call;
import dev.tensite.formats.onnx.indexing.Axes;
import dev.tensite.program.Elementwise.Binary;
import dev.tensite.program.Elementwise.Unary;
import dev.tensite.program.Fold;
import dev.tensite.program.Ints;
import dev.tensite.program.Window;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The operators that read a tensor at computed, fractional positions. */
final class Sampling {
    private enum Outside {
        ZEROS,
        BORDER,
        REFLECTION
    }

    private final Interpolation mode;
    private final Outside outside;
    private final boolean alignCorners;

    private Sampling(Interpolation mode, Outside outside, boolean alignCorners) {
        this.mode = mode;
        this.outside = outside;
        this.alignCorners = alignCorners;
    }

    /** Casts to a float type in which weighted sums lose next to nothing. */
    static Term asFloats(Term x) {
        if (x.elementType().isFloat()) {
            return x.widened();
        }
        return x.cast(x.elementType().byteSize() <= 2 ? ElementType.FLOAT32 : ElementType.FLOAT64);
    }

    static Term gridSample(Call call) {
        Term x = call.input(0);
        int[] extents = Sliding.spatial(x);
        Term grid = Axes.ofRank(call.input(1), x.rank(), "the grid").widened();
        int[] shape = Shapes.splice(Arrays.copyOf(grid.shape(), x.rank() - 1), 0, 1, x.extent(0), x.extent(1));
        int points = Shapes.product(shape, 2, shape.length);
        grid = Axes.ofShape(
                Axes.merge(grid, 1, x.rank() - 1), "the flattened grid", x.extent(0), points, extents.length);
        boolean alignCorners = call.attributes().flag("align_corners", false);
        List<Term> positions = new ArrayList<>();
        for (int axis = 0; axis < extents.length; axis++) {
            // A grid lists the innermost axis first.
            Term shifted = Axes.at(grid, 2, extents.length - 1 - axis).add(1);
            positions.add(
                    alignCorners
                            ? shifted.div(2).mul(extents[axis] - 1)
                            : shifted.mul(extents[axis]).sub(1).div(2));
        }
        Sampling sampling = new Sampling(
                Interpolation.of(call.attributes(), Interpolation.LINEAR),
                call.attributes().choice("padding_mode", Outside.ZEROS),
                alignCorners);
        return sampling.sample(x, positions).reshape(shape);
    }

    static Term affineGrid(Call call) {
        Term theta = Axes.ofRank(call.input(0), 3, "theta");
        int axes = theta.extent(1);
        int[] size = Axes.extents(call.input(1), axes + 2, "size");
        Axes.ofShape(theta, "theta", size[0], axes, axes + 1);
        int[] extents = Shapes.splice(size, 0, 2);
        boolean alignCorners = call.attributes().flag("align_corners", false);
        List<Term> homogeneous = new ArrayList<>();
        for (int axis = axes - 1; axis >= 0; axis--) {
            Term doubled =
                    call.trace().iota(extents[axis]).cast(ElementType.FLOAT64).mul(2);
            Term line = alignCorners
                    ? doubled.div(Math.max(extents[axis] - 1, 1))
                    : doubled.add(1).div(extents[axis]);
            homogeneous.add(Axes.along(line.sub(1).cast(theta.elementType()), axis, axes)
                    .broadcastTo(extents));
        }
        homogeneous.add(theta.scalar(1).broadcastTo(extents));
        Term grid = Axes.merge(Axes.stack(axes, homogeneous), 0, axes).matmul(theta.transpose(0, 2, 1));
        return grid.reshape(Shapes.splice(grid.shape(), 1, 2, extents));
    }

    /** Samples each element of each window, and multiplies the samples with the weights as a matrix. */
    static Term deformConv(Call call) {
        Term x = call.input(0);
        Term weights = call.input(1);
        Window window = Sliding.ofWeights(call.attributes(), x, weights);
        int[] kernel = window.size().toArray();
        int[] places = Sliding.positions(window, Sliding.spatial(x));
        int offsetGroups = call.attributes().integer("offset_group", 1);
        Term planes = Axes.merge(Axes.split(x, 1, offsetGroups), 0, 2);
        int taps = Shapes.product(kernel, 0, kernel.length);
        int[] maskShape = Shapes.splice(places, 0, 0, x.extent(0), Shapes.extent((long) offsetGroups * taps));
        int[] offsetShape = Shapes.splice(maskShape, 1, 2, Shapes.extent((long) maskShape[1] * kernel.length));
        Term offsets = Axes.ofShape(call.input(2), "the offset tensor", offsetShape);

        Term samples = new Sampling(Interpolation.LINEAR, Outside.ZEROS, false)
                .sample(planes, displaced(window, places, offsets, planes.extent(0)));
        if (call.has(4)) {
            Term mask = Axes.ofShape(call.input(4), "the mask", maskShape);
            samples = samples.mul(mask.reshape(planes.extent(0), 1, samples.extent(2)));
        }
        int groups = call.attributes().integer("group", 1);
        Term columns = samples.reshape(x.extent(0), x.extent(1), taps, Shapes.product(places, 0, places.length));
        Term filters = Axes.split(Axes.merge(weights, 1, weights.rank()), 0, groups);
        Term y = filters.matmul(Axes.merge(Axes.split(columns, 1, groups), 2, 4));
        return Convolutions.biased(
                y.reshape(Shapes.splice(places, 0, 0, x.extent(0), weights.extent(0))), call.optional(3));
    }

    /** For each axis, the positions {@code [planes, elements of the window * places]} that are read. */
    private static List<Term> displaced(Window window, int[] places, Term offsets, int planes) {
        int axes = places.length;
        int[] kernel = window.size().toArray();
        int[] shape = Shapes.splice(Shapes.splice(places, 0, 0, axes), 0, 0, Shapes.splice(kernel, 0, 0, planes));
        List<Term> positions = new ArrayList<>();
        for (int axis = 0; axis < axes; axis++) {
            Term inWindow =
                    Axes.count(offsets, kernel[axis]).mul(window.dilations().get(axis));
            Term start = Axes.count(offsets, places[axis])
                    .mul(window.strides().get(axis))
                    .sub(window.padBefore().get(axis));
            Term regular = Axes.along(inWindow, axis, 2 * axes).add(Axes.along(start, axes + axis, 2 * axes));
            Term moved = Axes.at(offsets.reshape(shape), 1 + axes, axis).add(regular);
            positions.add(Axes.merge(moved, 1, moved.rank()));
        }
        return positions;
    }

    /** Gives {@code [batch, channels, points]}, from positions {@code [batch, points]} for each spatial axis. */
    private Term sample(Term x, List<Term> positions) {
        int margin = outside == Outside.ZEROS ? 1 : 0;
        int[] margins = Shapes.splice(Ints.repeat(margin, positions.size()).toArray(), 0, 0, 0, 0);
        Term padded = x.pad(margins, margins, x.scalar(0));
        // With channels last, one index fetches a whole row of them.
        Term rows = Axes.merge(padded.moveAxis(1, -1), 0, x.rank() - 1);
        Term indices = x.trace().iota(x.extent(0)).reshape(1, x.extent(0), 1);
        Term weights = positions.getFirst().scalar(1).reshape(1, 1, 1);
        for (int axis = 0; axis < positions.size(); axis++) {
            Term position = positions.get(axis);
            Term neighbours = mode == Interpolation.NEAREST
                    ? position.map(Unary.ROUND).unsqueeze(0)
                    : mode.neighbours(position, 1);
            int extent = x.extent(2 + axis);
            Term index = (outside == Outside.REFLECTION ? reflected(neighbours, extent) : neighbours)
                    .cast(ElementType.INT64)
                    .max(-margin)
                    .min(extent - 1 + margin)
                    .add(margin);
            indices =
                    Axes.merge(indices.mul(padded.extent(2 + axis)).unsqueeze(1).add(index), 0, 2);
            if (mode != Interpolation.NEAREST) {
                Term weight = mode.weight(neighbours.sub(position), Interpolation.CUBIC_COEFFICIENT);
                weights = Axes.merge(weights.unsqueeze(1).mul(weight), 0, 2);
            }
        }
        Term values = rows.gather(0, indices);
        if (mode != Interpolation.NEAREST) {
            values = asFloats(values);
            values = values.mul(weights.cast(values.elementType()).unsqueeze(3)).reduce(Fold.SUM, 0);
        }
        return values.cast(x.elementType()).squeeze(0).transpose(0, 2, 1);
    }

    /** Mirrors whole positions at the centres of the outermost elements, or else at their outer edges. */
    private Term reflected(Term positions, int extent) {
        double edge = alignCorners ? 0 : 0.5;
        Term period = positions.scalar(Math.max(2 * (extent - 1 + 2 * edge), 1));
        Term phase = positions.add(edge).abs().zip(Binary.REM, period);
        return phase.min(period.sub(phase)).sub(edge);
    }
}
