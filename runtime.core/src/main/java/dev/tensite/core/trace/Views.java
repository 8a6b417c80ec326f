package dev.tensite.core.trace;

import dev.tensite.BadRequestException;
import dev.tensite.core.graph.Shapes;
import dev.tensite.program.Ints;
import dev.tensite.program.View;
import java.util.Arrays;

/** Describes transposes, slices and broadcasts as strided views, and composes them. */
final class Views {
    private Views() {}

    /** The view that reads a whole dense tensor in order. */
    static View whole(int[] shape) {
        return new View(Ints.of(shape), 0, Ints.of(Shapes.strides(shape)));
    }

    /** Whether a view reads all elements of a source in order, which makes it a reshape. */
    static boolean isDense(View view, long sourceSize) {
        long expected = 1;
        for (int axis = view.shape().size() - 1; axis >= 0; axis--) {
            if (view.shape().get(axis) != 1 && view.strides().get(axis) != expected) {
                return false;
            }
            expected *= view.shape().get(axis);
        }
        return view.offset() == 0 && expected == sourceSize;
    }

    static View transpose(View source, int[] order) {
        int rank = source.shape().size();
        if (order.length != rank || Shapes.axes(order, rank).length != rank) {
            throw new BadRequestException(Shapes.text(order) + " is no order of " + rank + " axes");
        }
        int[] shape = new int[rank];
        int[] strides = new int[rank];
        for (int axis = 0; axis < rank; axis++) {
            shape[axis] = source.shape().get(Shapes.axis(order[axis], rank));
            strides[axis] = source.strides().get(Shapes.axis(order[axis], rank));
        }
        return new View(Ints.of(shape), source.offset(), Ints.of(strides));
    }

    static View slice(View source, int axis, int start, int count, int step) {
        int[] shape = source.shape().toArray();
        int[] strides = source.strides().toArray();
        long last = start + (count - 1L) * step;
        if (count < 0 || (count > 0 && (Math.min(start, last) < 0 || Math.max(start, last) >= shape[axis]))) {
            throw new BadRequestException(count + " element(s) from position " + start + " in steps of " + step
                    + " do not lie in axis " + axis + " of " + Shapes.text(shape));
        }
        int offset = source.offset() + (count == 0 ? 0 : start * strides[axis]);
        shape[axis] = count;
        strides[axis] *= count > 1 ? step : 1;
        return new View(Ints.of(shape), offset, Ints.of(strides));
    }

    static View broadcast(View source, int[] shape) {
        int[] own = source.shape().toArray();
        if (!Arrays.equals(Shapes.broadcast(own, shape), shape)) {
            throw new BadRequestException(Shapes.text(own) + " does not broadcast to " + Shapes.text(shape));
        }
        int[] strides = new int[shape.length];
        for (int axis = 0; axis < own.length; axis++) {
            strides[shape.length - own.length + axis] =
                    own[axis] == 1 ? 0 : source.strides().get(axis);
        }
        return new View(Ints.of(shape), source.offset(), Ints.of(strides));
    }
}
