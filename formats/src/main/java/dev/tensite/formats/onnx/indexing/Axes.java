package dev.tensite.formats.onnx.indexing;

import dev.tensite.BadRequestException;
import dev.tensite.ElementType;
import dev.tensite.core.graph.Shapes;
import dev.tensite.core.trace.Term;
import dev.tensite.program.Ints;
import java.util.Arrays;
import java.util.List;

/** Lines terms up with the axes of others, and checks that operands have the axes that a rule expects. */
public final class Axes {
    private Axes() {}

    /** Gives a vector, or a single element, the shape that broadcasts along one axis of a tensor of the given rank. */
    public static Term along(Term vector, int axis, int rank) {
        int[] shape = Ints.repeat(1, rank).toArray();
        shape[Shapes.axis(axis, rank)] = vector.size();
        return vector.reshape(shape);
    }

    /** Lines up one value per channel, or one for all, with {@code [batch, channels, ...]}. */
    public static Term perChannel(Term values, Term x) {
        if (values.size() != 1 && values.size() != x.extent(1)) {
            throw new BadRequestException(values + " does not hold one value for each channel of " + x);
        }
        return along(values, 1, x.rank());
    }

    /** The int64 position of each element along an axis, in a shape that broadcasts to the term's. */
    public static Term positions(Term x, int axis) {
        return along(x.trace().iota(x.extent(axis)), axis, x.rank());
    }

    /** The numbers 0, 1, ... in a term's element type. */
    public static Term count(Term like, int count) {
        return like.trace().iota(count).cast(like.elementType());
    }

    public static Term zeros(Term like, int... shape) {
        return like.scalar(0).broadcastTo(shape);
    }

    /** Pads one axis. */
    public static Term pad(Term x, int axis, int before, int after, double fill) {
        int[] befores = new int[x.rank()];
        int[] afters = new int[x.rank()];
        befores[Shapes.axis(axis, x.rank())] = before;
        afters[Shapes.axis(axis, x.rank())] = after;
        return x.pad(befores, afters, x.scalar(fill));
    }

    /** Keeps {@code count} positions of an axis from {@code start} on; those outside the axis are zeros. */
    public static Term crop(Term x, int axis, int start, int count) {
        int before = Math.max(-start, 0);
        int after = Shapes.extent(Math.max((long) start + count - x.extent(axis), 0));
        return pad(x, axis, before, after, 0).slice(axis, start + before, start + before + count);
    }

    /** Takes one position of an axis, and drops the axis. */
    public static Term at(Term x, int axis, int position) {
        return x.slice(axis, position, position + 1).squeeze(axis);
    }

    /** Joins terms of one shape along a new axis. */
    public static Term stack(int axis, List<Term> parts) {
        List<Term> layers = parts.stream().map(part -> part.unsqueeze(axis)).toList();
        return parts.getFirst().trace().concat(axis, layers);
    }

    /** Makes one axis of those from one up to another. */
    public static Term merge(Term x, int from, int to) {
        return x.reshape(Shapes.splice(x.shape(), from, to, Shapes.product(x.shape(), from, to)));
    }

    /** Makes two axes of one, the first of which counts so many equal parts. */
    public static Term split(Term x, int axis, int parts) {
        int position = Shapes.axis(axis, x.rank());
        if (parts < 1 || x.extent(axis) % parts != 0) {
            throw new BadRequestException(
                    "axis " + position + " of " + x + " does not divide into " + parts + " parts");
        }
        return x.reshape(Shapes.splice(x.shape(), position, position + 1, parts, x.extent(axis) / parts));
    }

    /** Checks integer positions that may not count from the end, and gives them as int64. */
    public static Term within(Term positions, int extent) {
        Term wide = positions.cast(ElementType.INT64);
        Term negative = wide.lessThan(wide.scalar(0));
        return negative.select(wide.min(-1.0 - extent), wide).wrapIndex(extent);
    }

    public static Term ofRank(Term x, int rank, String role) {
        if (x.rank() != rank) {
            throw new BadRequestException(role + " is " + x + " but needs rank " + rank);
        }
        return x;
    }

    public static Term ofRankAtLeast(Term x, int rank, String role) {
        if (x.rank() < rank) {
            throw new BadRequestException(role + " is " + x + " but needs a rank of at least " + rank);
        }
        return x;
    }

    public static Term ofShape(Term x, String role, int... shape) {
        if (!Arrays.equals(x.shape(), shape)) {
            throw new BadRequestException(role + " is " + x + " but needs shape " + Shapes.text(shape));
        }
        return x;
    }

    /** Checks that a term broadcasts to another's shape without enlarging it. */
    public static Term fitting(Term x, String role, Term target) {
        if (!Shapes.fitsInto(x.type(), target.type())) {
            throw new BadRequestException(role + " is " + x + ", which does not broadcast to " + target);
        }
        return x;
    }

    /** Reads a term that must hold so many extents. */
    public static int[] extents(Term vector, int count, String role) {
        if (vector.size() != count) {
            throw new BadRequestException(role + " is " + vector + " but needs " + count + " element(s)");
        }
        long[] values = vector.trace().read(vector).cast(ElementType.INT64).toLongArray();
        return Arrays.stream(values).mapToInt(Shapes::extent).toArray();
    }

    /** Reads a term that must hold one extent. */
    public static int extent(Term scalar, String role) {
        return extents(scalar, 1, role)[0];
    }
}
