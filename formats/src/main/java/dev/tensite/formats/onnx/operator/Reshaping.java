package dev.tensite.formats.onnx.operator;

import dev.tensite.BadRequestException;
import dev.tensite.core.graph.Shapes;
import dev.tensite.core.trace.Term;
import dev.tensite.formats.onnx.graph.Call;
import dev.tensite.formats.onnx.graph.OperatorTable;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Operators that rearrange or repeat all elements of a tensor. */
final class Reshaping {
    private Reshaping() {}

    static void addTo(OperatorTable table) {
        table.add("Expand", 8, Reshaping::expand);
        table.add("Flatten", 1, Reshaping::flatten);
        table.add("Reshape", 1, Reshaping::reshape);
        table.add("Squeeze", 1, Reshaping::squeeze);
        table.add("Tile", 6, Reshaping::tile);
        table.add("Transpose", 1, Reshaping::transpose);
        table.add("Unsqueeze", 1, Reshaping::unsqueeze);
    }

    static int[] extents(long[] given) {
        int[] extents = new int[given.length];
        Arrays.setAll(extents, axis -> Shapes.extent(given[axis]));
        return extents;
    }

    private static Term expand(Call call) {
        Term x = call.input(0);
        return x.broadcastTo(Shapes.broadcast(x.shape(), extents(call.longs(1))));
    }

    private static Term flatten(Call call) {
        Term x = call.input(0);
        int axis = call.attributes().integer("axis", 1) == x.rank() ? x.rank() : call.axis(1, x);
        return x.reshape(Shapes.product(x.shape(), 0, axis), Shapes.product(x.shape(), axis, x.rank()));
    }

    private static Term reshape(Call call) {
        Term x = call.input(0);
        int[] shape = call.opset() < 5 ? call.attributes().integers("shape") : call.integers(1);
        if (call.attributes().flag("allowzero", false)) {
            return x.reshape(shape);
        }
        int[] source = x.shape();
        int[] target = shape.clone();
        int inferred = -1;
        for (int axis = 0; axis < shape.length; axis++) {
            if (shape[axis] == -1) {
                inferred = axis;
            } else if (shape[axis] == 0) {
                if (axis >= x.rank()) {
                    throw new BadRequestException(
                            Shapes.text(shape) + " copies axis " + axis + ", which " + x + " lacks");
                }
                shape[axis] = x.extent(axis);
                source[axis] = 1;
                target[axis] = 1;
            }
        }
        if (inferred >= 0 && x.size() == 0) {
            // With the copied axes set aside, an empty batch leaves the inferred extent as a full one would.
            target[inferred] = 1;
            int others = Shapes.product(target, 0, target.length);
            shape[inferred] = Shapes.product(source, 0, source.length) / others;
        }
        return x.reshape(shape);
    }

    private static Term squeeze(Call call) {
        Term x = call.input(0);
        int[] axes = call.integers("axes", 1);
        return axes.length > 0
                ? x.squeeze(axes)
                : x.reshape(
                        Arrays.stream(x.shape()).filter(extent -> extent != 1).toArray());
    }

    private static Term unsqueeze(Call call) {
        Term x = call.input(0);
        int[] axes = call.opset() < 13 ? call.attributes().integers("axes") : call.integers(1);
        int[] shape = x.shape();
        for (int axis : Shapes.axes(axes, x.rank() + axes.length)) {
            shape = Shapes.splice(shape, axis, axis, 1);
        }
        return x.reshape(shape);
    }

    private static Term tile(Call call) {
        Term result = call.input(0);
        int[] repeats = extents(call.longs(1));
        if (repeats.length != result.rank()) {
            throw new BadRequestException(result + " needs one repeat count per axis, not " + Shapes.text(repeats));
        }
        for (int axis = repeats.length - 1; axis >= 0; axis--) {
            int[] shape = result.shape();
            Term copies = result.unsqueeze(axis).broadcastTo(Shapes.splice(shape, axis, axis, repeats[axis]));
            shape[axis] = Shapes.extent((long) shape[axis] * repeats[axis]);
            result = copies.reshape(shape);
        }
        return result;
    }

    private static Term transpose(Call call) {
        Term x = call.input(0);
        if (call.attributes().has("perm")) {
            return x.transpose(call.attributes().integers("perm"));
        }
        return x.transpose(
                IntStream.range(0, x.rank()).map(axis -> x.rank() - 1 - axis).toArray());
    }
}
