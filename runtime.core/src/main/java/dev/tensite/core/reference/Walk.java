package dev.tensite.core.reference;

import dev.tensite.core.graph.Shapes;
import java.util.Arrays;

/** Steps through the positions of a strided view of flat memory, in the row-major order of the view. */
final class Walk {
    private final int[] shape;
    private final int[] strides;
    private final int[] index;
    private final int last;
    private int position;

    /** Axes that continue one another are joined, so that a dense view is a single run. */
    Walk(int[] viewShape, int offset, int[] viewStrides) {
        shape = new int[viewShape.length + 1];
        strides = new int[shape.length];
        index = new int[shape.length];
        shape[0] = 1;
        int axis = 0;
        for (int i = 0; i < viewShape.length; i++) {
            if (viewShape[i] == 1) {
                continue;
            }
            if (shape[axis] == 1 || strides[axis] == (long) viewStrides[i] * viewShape[i]) {
                shape[axis] *= viewShape[i];
            } else {
                shape[++axis] = viewShape[i];
            }
            strides[axis] = viewStrides[i];
        }
        last = axis;
        position = offset;
    }

    /** Walks a dense shape as if it were broadcast to a larger one. */
    static Walk broadcast(int[] shape, int[] target) {
        int[] own = Shapes.strides(shape);
        int[] strides = new int[target.length];
        for (int axis = 0; axis < shape.length; axis++) {
            strides[axis + target.length - shape.length] = shape[axis] == 1 ? 0 : own[axis];
        }
        return new Walk(target, 0, strides);
    }

    /** Walks a dense shape with the given axes, which are in rising order, innermost. */
    static Walk withInnermost(int[] shape, int... axes) {
        int[] strides = Shapes.strides(shape);
        int[] orderedShape = new int[shape.length];
        int[] orderedStrides = new int[shape.length];
        int outer = 0;
        for (int axis = 0; axis < shape.length; axis++) {
            int inner = Arrays.binarySearch(axes, axis);
            int place = inner < 0 ? outer++ : shape.length - axes.length + inner;
            orderedShape[place] = shape[axis];
            orderedStrides[place] = strides[axis];
        }
        return new Walk(orderedShape, 0, orderedStrides);
    }

    int position() {
        return position;
    }

    /** The steps left along the innermost axis, each of which moves by {@link #stride()}. */
    int run() {
        return shape[last] - index[last];
    }

    int rowLength() {
        return shape[last];
    }

    int stride() {
        return strides[last];
    }

    /** Takes at most {@link #run()} steps. After its last position the walk starts again. */
    void advance(int steps) {
        index[last] += steps;
        position += steps * strides[last];
        for (int axis = last; axis >= 0 && index[axis] == shape[axis]; axis--) {
            index[axis] = 0;
            position -= shape[axis] * strides[axis];
            if (axis > 0) {
                index[axis - 1]++;
                position += strides[axis - 1];
            }
        }
    }

    int next() {
        int current = position;
        advance(1);
        return current;
    }
}
