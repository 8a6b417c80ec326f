package dev.tensite.formats.onnx.spatial;

import dev.tensite.BadRequestException;
import dev.tensite.ElementType;
import dev.tensite.core.composite.Interpolate;
import dev.tensite.core.graph.Shapes;
import dev.tensite.core.trace.Term;
import dev.tensite.formats.onnx.graph.Attributes;
import dev.tensite.formats.onnx.indexing.Axes;
import dev.tensite.formats.onnx.indexing.Rounding;
import dev.tensite.program.Elementwise.Unary;
import dev.tensite.program.Fold;
import dev.tensite.program.Ints;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Resamples axes to new extents. Positions and weights are vectors along one axis, never as large as the tensor. */
final class Resampling {
    /** Up to this many neighbours are summed one by one, which fuses; more are gathered at once and reduced. */
    private static final int FEW_TAPS = 4;

    /**
     * The change of one axis.
     *
     * @param listed the axis's place in the operator's lists
     * @param length the new extent before rounding
     */
    record Axis(int axis, int listed, int from, int to, double scale, double length) {}

    private enum Coordinates {
        HALF_PIXEL,
        HALF_PIXEL_SYMMETRIC,
        PYTORCH_HALF_PIXEL,
        ALIGN_CORNERS,
        ASYMMETRIC,
        TF_HALF_PIXEL_FOR_NN,
        TF_CROP_AND_RESIZE
    }

    private enum Nearest {
        ROUND_PREFER_FLOOR,
        ROUND_PREFER_CEIL,
        FLOOR,
        CEIL
    }

    private final Attributes attributes;
    private final Interpolation mode;
    private final Coordinates coordinates;
    private final Function<Axis, Nearest> rounding;
    private final Optional<Term> region;

    private Resampling(
            Attributes attributes, Coordinates coordinates, Function<Axis, Nearest> rounding, Optional<Term> region) {
        this.attributes = attributes;
        this.mode = Interpolation.of(attributes, Interpolation.NEAREST);
        this.coordinates = coordinates;
        this.rounding = rounding;
        this.region = region.filter(term -> coordinates == Coordinates.TF_CROP_AND_RESIZE && term.size() > 0);
    }

    static Resampling of(Attributes attributes, Optional<Term> region) {
        Nearest rounding = attributes.choice("nearest_mode", Nearest.ROUND_PREFER_FLOOR);
        Coordinates coordinates = attributes.choice("coordinate_transformation_mode", Coordinates.HALF_PIXEL);
        return new Resampling(attributes, coordinates, _ -> rounding, region);
    }

    static Resampling beforeOpset11(Attributes attributes) {
        Function<Axis, Nearest> rounding = axis -> axis.scale() < 1 ? Nearest.CEIL : Nearest.FLOOR;
        return new Resampling(attributes, Coordinates.ASYMMETRIC, rounding, Optional.empty());
    }

    Term apply(Term x, List<Axis> changes) {
        region.ifPresent(roi -> Axes.ofShape(roi, "roi", 2 * changes.size()));
        // Shrinking axes go first, and among equals the inner ones, whose gathers cost most per element.
        List<Axis> steps = changes.stream()
                .filter(axis -> axis.scale() != 1 || region.isPresent())
                .sorted(Comparator.comparingDouble(Axis::scale).thenComparingInt(axis -> -axis.axis()))
                .toList();
        if (mode == Interpolation.NEAREST && steps.stream().allMatch(this::repeats)) {
            return repeat(x, steps);
        }
        Term y = mode == Interpolation.NEAREST ? x : Sampling.asFloats(x);
        for (Axis axis : steps) {
            y = resample(y, axis);
        }
        return y.elementType() == x.elementType() ? y : Rounding.toIntegers(y, x.elementType());
    }

    /** Whether nearest resampling repeats each element a whole number of times. */
    private boolean repeats(Axis axis) {
        Nearest rounds = rounding.apply(axis);
        boolean aligned = switch (coordinates) {
            case ASYMMETRIC, TF_HALF_PIXEL_FOR_NN -> rounds == Nearest.FLOOR;
            case HALF_PIXEL, HALF_PIXEL_SYMMETRIC, PYTORCH_HALF_PIXEL ->
                rounds == Nearest.ROUND_PREFER_FLOOR || rounds == Nearest.ROUND_PREFER_CEIL;
            case ALIGN_CORNERS, TF_CROP_AND_RESIZE -> false;
        };
        return aligned && axis.scale() == (int) axis.scale() && axis.to() == axis.from() * axis.scale();
    }

    private static Term repeat(Term x, List<Axis> steps) {
        int[] shape = x.shape();
        int[] strides = Shapes.strides(shape);
        int[] result = x.shape();
        for (Axis step : steps.stream()
                .sorted(Comparator.comparingInt(axis -> -axis.axis()))
                .toList()) {
            shape = Shapes.splice(shape, step.axis() + 1, step.axis() + 1, (int) step.scale());
            strides = Shapes.splice(strides, step.axis() + 1, step.axis() + 1, 0);
            result[step.axis()] = step.to();
        }
        return x.view(shape, 0, strides).reshape(result);
    }

    private Term resample(Term x, Axis axis) {
        if (axis.from() == 0 && axis.to() > 0) {
            throw new BadRequestException("the empty axis " + axis.axis() + " cannot be resized to " + axis.to());
        }
        // Which element is nearest at a tie depends on the precision, and exporters assume float32.
        boolean coarse = (mode == Interpolation.NEAREST || region.isPresent()) && axis.from() < 1 << 20;
        Term source = source(x.trace().iota(axis.to()).cast(coarse ? ElementType.FLOAT32 : ElementType.FLOAT64), axis);
        Term y = mode == Interpolation.NEAREST
                ? x.gather(axis.axis(), clamped(nearest(source, axis), axis))
                : interpolate(x, source, axis);
        if (region.isEmpty()) {
            return y;
        }
        Term extrapolation = y.scalar(attributes.real("extrapolation_value", 0));
        return Axes.along(inside(source, axis), axis.axis(), x.rank()).select(y, extrapolation);
    }

    /** Maps positions in the result to positions in the input. */
    private Term source(Term target, Axis axis) {
        return switch (coordinates) {
            case HALF_PIXEL -> halfPixel(target, axis);
            case HALF_PIXEL_SYMMETRIC ->
                halfPixel(target, axis).add(axis.from() / 2.0 * (1 - axis.to() / axis.length()));
            case PYTORCH_HALF_PIXEL -> axis.to() > 1 ? halfPixel(target, axis) : target;
            case ALIGN_CORNERS -> axis.to() > 1 ? alignedCorners(target, axis) : target;
            case ASYMMETRIC -> target.div(axis.scale());
            case TF_HALF_PIXEL_FOR_NN -> target.add(0.5).div(axis.scale());
            case TF_CROP_AND_RESIZE -> cropped(target, axis);
        };
    }

    /** The specification divides by the result's extent, but ONNX's cases that shrink expect the unrounded length. */
    private static Term alignedCorners(Term target, Axis axis) {
        double length = axis.scale() < 1 ? axis.length() : axis.to();
        return target.mul(axis.from() - 1).div(length - 1);
    }

    private static Term halfPixel(Term target, Axis axis) {
        return target.add(0.5).div(axis.scale()).sub(0.5);
    }

    private Term cropped(Term target, Axis axis) {
        Term bounds = region.map(roi -> Axes.at(Axes.split(roi, 0, 2), 1, axis.listed()))
                .orElseGet(() -> target.trace().longs(0, 1))
                .cast(target.elementType());
        Term start = Axes.at(bounds, 0, 0);
        Term end = Axes.at(bounds, 0, 1);
        int last = axis.from() - 1;
        return axis.to() > 1
                ? start.mul(last).add(target.mul(end.sub(start)).mul(last).div(axis.to() - 1))
                : target.add(start.add(end).mul(0.5 * last));
    }

    private Term nearest(Term source, Axis axis) {
        return switch (rounding.apply(axis)) {
            case ROUND_PREFER_FLOOR -> source.neg().add(0.5).map(Unary.FLOOR).neg();
            case ROUND_PREFER_CEIL -> source.add(0.5).map(Unary.FLOOR);
            case FLOOR -> source.map(Unary.FLOOR);
            case CEIL -> source.neg().map(Unary.FLOOR).neg();
        };
    }

    private Term interpolate(Term x, Term source, Axis axis) {
        double stretch = attributes.flag("antialias", false) ? Math.max(1, 1 / axis.scale()) : 1;
        Term neighbours = mode.neighbours(source, stretch);
        Term weights = mode.weight(
                neighbours.sub(source).div(stretch), attributes.real("cubic_coeff_a", Interpolation.CUBIC_COEFFICIENT));
        boolean excludes = attributes.flag("exclude_outside", false);
        if (excludes) {
            weights = inside(neighbours, axis).select(weights, weights.scalar(0));
        }
        if (excludes || stretch > 1) {
            weights = weights.div(weights.reduce(Fold.SUM, 0));
        }
        int[] inner = Ints.repeat(1, x.rank() - axis.axis() - 1).toArray();
        weights = weights.cast(x.elementType()).reshape(Shapes.splice(inner, 0, 0, weights.shape()));
        return weightedSum(x, axis.axis(), clamped(neighbours, axis), weights);
    }

    private static Term weightedSum(Term x, int axis, Term indices, Term weights) {
        if (indices.extent(0) == 2) {
            return Interpolate.of(x, axis, indices, weights.reshape(indices.shape()));
        }
        if (indices.extent(0) > FEW_TAPS) {
            return x.gather(axis, indices).mul(weights).reduce(Fold.SUM, axis).squeeze(axis);
        }
        return IntStream.range(0, indices.extent(0))
                .mapToObj(tap -> x.gather(axis, Axes.at(indices, 0, tap)).mul(Axes.at(weights, 0, tap)))
                .reduce(Term::add)
                .orElseThrow();
    }

    private static Term inside(Term positions, Axis axis) {
        return positions.scalar(0).atMost(positions).and(positions.atMost(positions.scalar(axis.from() - 1)));
    }

    private static Term clamped(Term positions, Axis axis) {
        return positions.cast(ElementType.INT64).max(0).min(axis.from() - 1);
    }
}
