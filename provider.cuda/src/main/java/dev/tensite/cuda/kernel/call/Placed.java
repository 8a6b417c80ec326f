package dev.tensite.cuda.kernel.call;

import dev.tensite.ElementType;
import dev.tensite.TensorType;
import dev.tensite.core.graph.Shapes;
import dev.tensite.cuda.plan.Weight;
import dev.tensite.program.Constant;
import dev.tensite.program.View;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * A tensor as strides over a buffer, so that transposing, slicing and broadcasting move nothing. Offsets and strides
 * count elements, and an axis of extent 1 has stride 0. Immutable.
 */
public final class Placed {
    private final Buffer buffer;
    private final ElementType type;
    private final int offset;
    private final int[] shape;
    private final int[] strides;

    private Placed(Buffer buffer, ElementType type, int offset, int[] shape, int[] strides) {
        this.buffer = buffer;
        this.type = type;
        this.offset = offset;
        this.shape = shape.clone();
        this.strides = new int[shape.length];
        Arrays.setAll(this.strides, axis -> shape[axis] == 1 ? 0 : strides[axis]);
    }

    /** A row-major tensor in new room. */
    public static Placed fresh(ElementType type, int... shape) {
        Buffer room = new Buffer.Room(TensorType.of(type, shape).byteSize());
        return new Placed(room, type, 0, shape, Shapes.strides(shape));
    }

    /** A row-major tensor that fills a weight. */
    public static Placed of(Weight weight, ElementType type, int... shape) {
        return new Placed(new Buffer.Stored(weight), type, 0, shape, Shapes.strides(shape));
    }

    public static Placed of(Constant constant) {
        TensorType type = constant.type();
        return type.size() == 0
                ? fresh(type.elementType(), type.shape())
                : of(new Verbatim(constant), type.elementType(), type.shape());
    }

    public Buffer buffer() {
        return buffer;
    }

    public ElementType type() {
        return type;
    }

    public int offset() {
        return offset;
    }

    public int[] shape() {
        return shape.clone();
    }

    public int rank() {
        return shape.length;
    }

    /** -1 is the last axis. */
    public int extent(int axis) {
        return shape[axis < 0 ? axis + rank() : axis];
    }

    /** -1 is the last axis. */
    public int stride(int axis) {
        return strides[axis < 0 ? axis + rank() : axis];
    }

    public int size() {
        return size(0, rank());
    }

    /** The product of some extents. */
    public int size(int from, int to) {
        return Arrays.stream(shape, from, to).reduce(1, (product, extent) -> product * extent);
    }

    public boolean isRowMajor() {
        Placed flat = Axes.merge(List.of(this), 0, rank(), 1).getFirst();
        return size() <= 1 || (flat.rank() == 1 && flat.stride(0) == 1);
    }

    /** The constant that this is a view of, if any. */
    public Optional<Constant> source() {
        return buffer instanceof Buffer.Stored(Verbatim(Constant constant)) ? Optional.of(constant) : Optional.empty();
    }

    /** The same bits as another type of the same width. */
    public Placed as(ElementType other) {
        return new Placed(buffer, other, offset, shape, strides);
    }

    /** Other extents and strides from the same first element. */
    public Placed with(int[] otherShape, int[] otherStrides) {
        return new Placed(buffer, type, offset, otherShape, otherStrides);
    }

    public Placed broadcastTo(int... wider) {
        return with(wider, Shapes.splice(strides, 0, 0, new int[wider.length - rank()]));
    }

    /** Inserts axes along which the tensor repeats. */
    public Placed repeated(int axis, int... extents) {
        return with(
                Shapes.splice(shape, axis, axis, extents), Shapes.splice(strides, axis, axis, new int[extents.length]));
    }

    /** Keeps the given axes in the given order. Any other is left at its first position. */
    public Placed axes(int... order) {
        return with(
                Arrays.stream(order).map(this::extent).toArray(),
                Arrays.stream(order).map(this::stride).toArray());
    }

    public Placed withLast(int axis) {
        int[] others = Shapes.splice(Shapes.range(0, rank()), axis, axis + 1);
        return axes(Shapes.splice(others, others.length, others.length, axis));
    }

    public Placed slice(int axis, int from, int count) {
        return new Placed(
                buffer, type, offset + from * strides[axis], Shapes.splice(shape, axis, axis + 1, count), strides);
    }

    /** One position along an axis, without that axis. */
    public Placed pick(int axis, int position) {
        return slice(axis, position, 1).axes(Shapes.splice(Shapes.range(0, rank()), axis, axis + 1));
    }

    /** Makes two axes of one, the first with the given extent. */
    public Placed split(int axis, int outer) {
        int inner = shape[axis] / outer;
        return with(
                Shapes.splice(shape, axis, axis + 1, outer, inner),
                Shapes.splice(strides, axis, axis + 1, inner * strides[axis], strides[axis]));
    }

    /**
     * Applies a {@link View}, which counts positions as if this tensor were row-major. Strides can say that only if no
     * step of the view carries from one axis of this tensor into the next.
     */
    public Optional<Placed> view(View view) {
        Placed base = Axes.merge(List.of(this), 0, rank(), 1).getFirst();
        int[] start = base.coordinatesOf(view.offset());
        long[] lowest = Arrays.stream(start).asLongStream().toArray();
        long[] highest = lowest.clone();
        int[] steps = new int[view.shape().size()];
        for (int axis = 0; axis < steps.length; axis++) {
            int[] step = base.coordinatesOf(view.strides().get(axis));
            steps[axis] = base.distanceOf(step);
            for (int along = 0; along < step.length; along++) {
                long reach = (view.shape().get(axis) - 1L) * step[along];
                lowest[along] += Math.min(reach, 0);
                highest[along] += Math.max(reach, 0);
            }
        }
        boolean fits = IntStream.range(0, start.length).allMatch(a -> lowest[a] >= 0 && highest[a] < base.shape[a]);
        return fits
                ? Optional.of(new Placed(
                        buffer,
                        type,
                        offset + base.distanceOf(start),
                        view.shape().toArray(),
                        steps))
                : Optional.empty();
    }

    /** Of a row-major position or step. Those of a negative step are all negative. */
    private int[] coordinatesOf(int position) {
        int[] coordinates = new int[rank()];
        coordinates[0] = position;
        for (int axis = rank() - 1; axis > 0; axis--) {
            coordinates[axis] = coordinates[0] % shape[axis];
            coordinates[0] /= shape[axis];
        }
        return coordinates;
    }

    private int distanceOf(int[] coordinates) {
        return IntStream.range(0, rank())
                .map(axis -> coordinates[axis] * strides[axis])
                .sum();
    }

    int[] strides() {
        return strides.clone();
    }
}
