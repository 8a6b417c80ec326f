package dev.tensite.formats.onnx.indexing;

import dev.tensite.BadRequestException;
import dev.tensite.ElementType;
import dev.tensite.InvalidModelException;
import dev.tensite.core.graph.Shapes;
import dev.tensite.core.trace.Term;
import dev.tensite.formats.onnx.graph.Call;
import dev.tensite.program.Elementwise.Binary;
import dev.tensite.program.Fold;
import dev.tensite.program.Ints;
import dev.tensite.program.Scatter;
import java.util.Arrays;
import java.util.Optional;

/** Reads and writes at computed coordinates, by turning them into positions along one flattened axis. */
public final class Addressing {
    private enum Reduction {
        NONE,
        ADD,
        MUL,
        MAX,
        MIN
    }

    private enum CacheMode {
        LINEAR,
        CIRCULAR
    }

    private Addressing() {}

    /** Takes one element for each index, from the index's own position with one coordinate replaced. */
    public static Term take(Term data, int axis, Term indices) {
        return flat(data).gather(0, elementPositions(data, axis, indices));
    }

    static Term gatherElements(Call call) {
        return take(call.input(0), call.axis(0, call.input(0)), call.input(1));
    }

    static Term scatterElements(Call call) {
        Term data = call.input(0);
        Term positions = elementPositions(data, call.axis(0, data), call.input(1));
        Term updates = Axes.ofShape(call.input(2), "updates", positions.shape());
        return scatter(call, data, data.rank(), positions, updates);
    }

    static Term gatherSlices(Call call) {
        Term data = call.input(0);
        int batchAxes = call.attributes().integer("batch_dims", 0);
        Term positions = slicePositions(data, call.input(1), batchAxes);
        return Axes.merge(data, 0, batchAxes + call.input(1).extent(-1)).gather(0, positions);
    }

    static Term scatterSlices(Call call) {
        Term data = call.input(0);
        Term positions = slicePositions(data, call.input(1), 0);
        int indexed = call.input(1).extent(-1);
        Term updates =
                Axes.ofShape(call.input(2), "updates", Shapes.splice(data.shape(), 0, indexed, positions.shape()));
        return scatter(call, data, indexed, positions, updates);
    }

    /** Writes a run of steps into a cache, for each sample from a position of its own. */
    static Term writeCache(Call call) {
        Term cache = call.input(0);
        int axis = call.axis(-2, cache);
        int steps = Axes.ofRank(call.input(1), cache.rank(), "the update").extent(axis);
        Term update = Axes.ofShape(call.input(1), "the update", Shapes.splice(cache.shape(), axis, axis + 1, steps));
        int length = cache.extent(axis);
        if (axis == 0 || steps > length) {
            throw new BadRequestException(update + " cannot be written along axis " + axis + " of " + cache);
        }
        int[] leading = Arrays.copyOf(update.shape(), axis + 1);
        Term places = call.trace().iota(steps).broadcastTo(leading);
        if (call.has(2)) {
            Term starts = Axes.ofShape(call.input(2), "write_indices", cache.extent(0));
            places = places.add(Axes.along(starts, 0, axis + 1));
        }
        if (call.attributes().choice("mode", CacheMode.LINEAR) == CacheMode.CIRCULAR) {
            Term period = places.scalar(length);
            places = places.zip(Binary.REM, period).add(period).zip(Binary.REM, period);
        }
        Term positions = flatPositions(Arrays.copyOf(cache.shape(), axis + 1), axis, Axes.within(places, length));
        return scatter(call, cache, axis + 1, positions, update);
    }

    static Term reverseSequence(Call call) {
        Term x = Axes.ofRankAtLeast(call.input(0), 2, "the input");
        int batch = call.attributes().integer("batch_axis", 1);
        int time = call.attributes().integer("time_axis", 0);
        if (Math.min(batch, time) != 0 || Math.max(batch, time) != 1) {
            throw new InvalidModelException("of batch_axis and time_axis, one must be 0 and the other 1");
        }
        Term lengths = Axes.within(Axes.ofShape(call.input(1), "sequence_lens", x.extent(batch)), x.extent(time) + 1);
        Term ends = Axes.along(lengths, batch, 2);
        Term steps = Axes.along(call.trace().iota(x.extent(time)), time, 2);
        Term sources = steps.lessThan(ends).select(ends.sub(1).sub(steps), steps);
        return Axes.merge(x, 0, 2).gather(0, flatPositions(Arrays.copyOf(x.shape(), 2), time, sources));
    }

    private static Term elementPositions(Term data, int axis, Term indices) {
        Axes.ofRank(indices, data.rank(), "the index tensor");
        for (int other = 0; other < data.rank(); other++) {
            if (other != axis && indices.extent(other) > data.extent(other)) {
                throw new BadRequestException("the indices " + indices + " exceed " + data + " along axis " + other);
            }
        }
        return flatPositions(data.shape(), axis, indices.wrapIndex(data.extent(axis)));
    }

    /** Where each checked index points in a dense tensor, if its other coordinates are those of the index itself. */
    private static Term flatPositions(int[] shape, int axis, Term indices) {
        int[] strides = Shapes.strides(shape);
        Term others = indices.scalar(0);
        for (int other = 0; other < shape.length; other++) {
            if (other != axis) {
                others = others.add(Axes.positions(indices, other).mul(strides[other]));
            }
        }
        return indices.mul(strides[axis]).add(others);
    }

    /** Reads the last axis of the indices as coordinates on the axes that follow the batch axes. */
    private static Term slicePositions(Term data, Term indices, int batchAxes) {
        Axes.ofRankAtLeast(indices, 1, "the index tensor");
        if (batchAxes < 0
                || batchAxes >= indices.rank()
                || indices.extent(-1) > data.rank() - batchAxes
                || !Arrays.equals(data.shape(), 0, batchAxes, indices.shape(), 0, batchAxes)) {
            throw new BadRequestException(
                    indices + " holds no coordinates in " + data + " after " + batchAxes + " batch axes");
        }
        int[] shape = Arrays.copyOf(indices.shape(), indices.rank() - 1);
        int[] batches = Ints.repeat(1, shape.length).toArray();
        System.arraycopy(shape, 0, batches, 0, batchAxes);
        Term positions = data.trace().iota(Shapes.product(shape, 0, batchAxes)).reshape(batches);
        for (int coordinate = 0; coordinate < indices.extent(-1); coordinate++) {
            int extent = data.extent(batchAxes + coordinate);
            positions =
                    positions.mul(extent).add(Axes.at(indices, -1, coordinate).wrapIndex(extent));
        }
        return positions.broadcastTo(shape);
    }

    /** Updates the data at positions in its first axes, taken as one. */
    private static Term scatter(Call call, Term data, int axes, Term positions, Term updates) {
        boolean logical = data.elementType() == ElementType.BOOL;
        Optional<Fold> fold = switch (call.attributes().choice("reduction", Reduction.NONE)) {
            case NONE -> Optional.empty();
            case ADD -> Optional.of(logical ? Fold.MAX : Fold.SUM);
            case MUL -> Optional.of(logical ? Fold.MIN : Fold.PRODUCT);
            case MAX -> Optional.of(Fold.MAX);
            case MIN -> Optional.of(Fold.MIN);
        };
        return call.trace()
                .apply(
                        new Scatter(fold),
                        Axes.merge(data, 0, axes),
                        flat(positions),
                        Axes.merge(updates, 0, positions.rank()))
                .reshape(data.shape());
    }

    private static Term flat(Term x) {
        return x.reshape(x.size());
    }
}
