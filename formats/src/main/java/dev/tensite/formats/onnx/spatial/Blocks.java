package dev.tensite.formats.onnx.spatial;

import dev.tensite.BadRequestException;
import dev.tensite.ElementType;
import dev.tensite.core.graph.Shapes;
import dev.tensite.core.trace.Term;
import dev.tensite.core.trace.Trace;
import dev.tensite.formats.onnx.graph.Attributes;
import dev.tensite.formats.onnx.graph.Call;
import dev.tensite.formats.onnx.indexing.Axes;
import dev.tensite.program.Fold;
import dev.tensite.program.Scatter;
import java.util.Arrays;
import java.util.Optional;

/** Moves blocks of elements between the channels and the spatial axes. */
final class Blocks {
    /** Whether the position in a block (DCR) or the channel (CRD) varies slowest along the input's channels. */
    enum Order {
        DCR,
        CRD
    }

    private Blocks() {}

    /** Turns {@code [batch, channels * block..., extents...]} into {@code [batch, channels, extents * block...]}. */
    static Term interleave(Term x, int[] block, Order layout) {
        int axes = block.length;
        int channels = Axes.split(x, 1, Shapes.product(block, 0, axes)).extent(2);
        int channelAxis = layout == Order.CRD ? 1 : 1 + axes;
        int firstBlockAxis = layout == Order.CRD ? 2 : 1;
        int[] shape = Shapes.splice(Shapes.splice(x.shape(), 1, 2, block), channelAxis, channelAxis, channels);
        int[] order = new int[shape.length];
        int[] result = x.shape();
        order[1] = channelAxis;
        result[1] = channels;
        for (int axis = 0; axis < axes; axis++) {
            order[2 + 2 * axis] = 2 + axes + axis;
            order[3 + 2 * axis] = firstBlockAxis + axis;
            result[2 + axis] = Shapes.extent((long) x.extent(2 + axis) * block[axis]);
        }
        return x.reshape(shape).transpose(order).reshape(result);
    }

    static Term depthToSpace(Call call) {
        Term x = Axes.ofRank(call.input(0), 4, "the input");
        int block = Shapes.extent(call.attributes().integer("blocksize"));
        return interleave(x, new int[] {block, block}, call.attributes().choice("mode", Order.DCR));
    }

    static Term spaceToDepth(Call call) {
        Term x = Axes.ofRank(call.input(0), 4, "the input");
        int block = call.attributes().integer("blocksize");
        if (block < 1 || x.extent(2) % block != 0 || x.extent(3) % block != 0) {
            throw new BadRequestException(x + " does not divide into blocks of " + block);
        }
        Term blocks = x.reshape(x.extent(0), x.extent(1), x.extent(2) / block, block, x.extent(3) / block, block);
        return Axes.merge(blocks.transpose(0, 3, 5, 1, 2, 4), 1, 4);
    }

    /** Adds each element into the place that a sliding window would have read it from. */
    static Term columnsToImage(Call call) {
        Term columns = Axes.ofRank(call.input(0), 3, "the input");
        int axes = call.input(1).size();
        int[] image = Axes.extents(call.input(1), axes, "image_shape");
        int[] block = Axes.extents(call.input(2), axes, "block_shape");
        int area = Shapes.product(image, 0, axes);
        Trace trace = call.trace();
        // The padding goes to one more place, which is dropped.
        Term places = Sliding.patches(
                trace.iota(area).reshape(image),
                Sliding.declared(call.attributes(), block),
                trace.scalar(ElementType.INT64, area));
        int channels = columns.extent(1) / places.extent(0);
        int positions = places.size() / places.extent(0);
        Axes.ofShape(columns, "the input", columns.extent(0), channels * places.extent(0), positions);
        int planes = Shapes.extent((long) columns.extent(0) * channels);
        Term sums = trace.apply(
                new Scatter(Optional.of(Fold.SUM)),
                Axes.zeros(columns, Shapes.extent(area + 1L), planes),
                places.reshape(places.size()),
                columns.reshape(planes, places.size()).transpose(1, 0));
        return sums.slice(0, 0, area).transpose(1, 0).reshape(Shapes.splice(image, 0, 0, columns.extent(0), channels));
    }

    static Term centreCropPad(Call call) {
        Term x = call.input(0);
        int[] axes = listedAxes(call.attributes(), x.rank());
        int[] wanted = Axes.extents(call.input(1), axes.length, "the shape");
        for (int i = 0; i < axes.length; i++) {
            x = Axes.crop(x, axes[i], (x.extent(axes[i]) - wanted[i]) / 2, wanted[i]);
        }
        return x;
    }

    /** The attribute {@code axes} in its own order, or else all axes. */
    static int[] listedAxes(Attributes attributes, int rank) {
        int[] axes = attributes.has("axes") ? attributes.integers("axes") : Shapes.range(0, rank);
        int distinct = Shapes.axes(axes, rank).length;
        return Arrays.stream(axes, 0, distinct)
                .map(axis -> Shapes.axis(axis, rank))
                .toArray();
    }
}
