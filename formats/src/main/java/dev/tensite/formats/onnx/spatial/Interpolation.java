package dev.tensite.formats.onnx.spatial;

import dev.tensite.core.graph.Shapes;
import dev.tensite.core.trace.Term;
import dev.tensite.formats.onnx.graph.Attributes;
import dev.tensite.formats.onnx.indexing.Axes;
import dev.tensite.program.Elementwise.Unary;

/** How the elements around a fractional position are weighted. */
enum Interpolation {
    NEAREST(0),
    LINEAR(1),
    CUBIC(2);

    /** The default of Resize, and the only one that GridSample has. */
    static final float CUBIC_COEFFICIENT = -0.75f;

    private final int radius;

    Interpolation(int radius) {
        this.radius = radius;
    }

    /** Reads the attribute {@code mode}, which older opsets spell as bilinear or bicubic. */
    static Interpolation of(Attributes attributes, Interpolation fallback) {
        return switch (attributes.text("mode", "")) {
            case "bilinear" -> LINEAR;
            case "bicubic" -> CUBIC;
            default -> attributes.choice("mode", fallback);
        };
    }

    /** The whole positions around each fractional one, along a new first axis, for a filter stretched by a factor. */
    Term neighbours(Term positions, double stretch) {
        int reach = Shapes.extent((long) Math.ceil(radius * stretch));
        Term steps = Axes.count(positions, Shapes.extent(2L * reach)).sub(reach - 1);
        return positions.map(Unary.FLOOR).add(Axes.along(steps, 0, positions.rank() + 1));
    }

    /** The weight of an element at a signed distance: a triangle, or Keys' cubic with the coefficient {@code a}. */
    Term weight(Term distance, double a) {
        Term d = distance.abs();
        if (this == LINEAR) {
            return d.neg().add(1).max(0);
        }
        Term near = d.mul(a + 2).sub(a + 3).mul(d).mul(d).add(1);
        Term beyond = d.min(2).sub(2);
        Term far = beyond.mul(beyond).mul(d.sub(1)).mul(a);
        return d.atMost(d.scalar(1)).select(near, far);
    }
}
