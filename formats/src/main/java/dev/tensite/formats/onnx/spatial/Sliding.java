package dev.tensite.formats.onnx.spatial;

import dev.tensite.BadRequestException;
import dev.tensite.core.graph.Shapes;
import dev.tensite.core.trace.Term;
import dev.tensite.formats.onnx.graph.Attributes;
import dev.tensite.formats.onnx.indexing.Axes;
import dev.tensite.program.Fold;
import dev.tensite.program.Ints;
import dev.tensite.program.Window;
import dev.tensite.program.WindowReduce;
import java.util.Arrays;

/** Reads the attributes that place a sliding window, and lays out what such a window sees. */
public final class Sliding {
    enum AutoPad {
        NOTSET,
        SAME_UPPER,
        SAME_LOWER,
        VALID;

        static AutoPad of(Attributes attributes) {
            // Some exporters write an empty string for the default.
            return attributes.text("auto_pad", "").isEmpty() ? NOTSET : attributes.choice("auto_pad", NOTSET);
        }

        boolean isSame() {
            return this == SAME_UPPER || this == SAME_LOWER;
        }

        /** How much of an axis's padding goes before it. */
        int before(int total) {
            return this == SAME_UPPER ? total / 2 : total - total / 2;
        }
    }

    private Sliding() {}

    /** The extents after batch and channels. */
    static int[] spatial(Term x) {
        return Shapes.splice(Axes.ofRankAtLeast(x, 3, "an operand").shape(), 0, 2);
    }

    /** The window of a convolution's weights over its input. */
    public static Window ofWeights(Attributes attributes, Term x, Term weights) {
        return over(attributes, spatial(x), kernelOf(attributes, x, weights));
    }

    static int[] kernelOf(Attributes attributes, Term x, Term weights) {
        int[] kernel = spatial(Axes.ofRank(weights, x.rank(), "the weight tensor"));
        if (attributes.has("kernel_shape") && !Arrays.equals(attributes.integers("kernel_shape"), kernel)) {
            throw new BadRequestException("kernel_shape differs from that of the weights " + weights);
        }
        return kernel;
    }

    /** The window with strides, dilations and pads as they are written, before any automatic padding. */
    static Window declared(Attributes attributes, int[] kernel) {
        int axes = kernel.length;
        int[] pads =
                AutoPad.of(attributes) == AutoPad.NOTSET ? attributes.integers("pads", 2 * axes, 0) : new int[2 * axes];
        return new Window(
                atLeast(1, kernel, "the kernel's shape"),
                atLeast(1, attributes.integers("strides", axes, 1), "strides"),
                atLeast(1, attributes.integers("dilations", axes, 1), "dilations"),
                atLeast(0, Arrays.copyOf(pads, axes), "pads"),
                atLeast(0, Arrays.copyOfRange(pads, axes, 2 * axes), "pads"));
    }

    static Window over(Attributes attributes, int[] extents, int[] kernel) {
        Window window = declared(attributes, kernel);
        AutoPad autoPad = AutoPad.of(attributes);
        if (!autoPad.isSame()) {
            return window;
        }
        int[] before = new int[kernel.length];
        int[] after = new int[kernel.length];
        for (int axis = 0; axis < kernel.length; axis++) {
            int positions = Math.ceilDiv(extents[axis], window.strides().get(axis));
            int total = Shapes.extent(Math.max(reach(window, axis, positions) - extents[axis], 0));
            before[axis] = autoPad.before(total);
            after[axis] = total - before[axis];
        }
        return new Window(window.size(), window.strides(), window.dilations(), Ints.of(before), Ints.of(after));
    }

    /** Pads the far side so that a last, partial position counts, unless it would start in the padding. */
    static Window roundedUp(Window window, int[] extents) {
        int[] after = new int[extents.length];
        for (int axis = 0; axis < extents.length; axis++) {
            long stride = window.strides().get(axis);
            long end = (long) extents[axis] + window.padBefore().get(axis);
            long last = Math.ceilDiv(end + window.padAfter().get(axis) - reach(window, axis, 1), stride);
            long positions = last * stride >= end ? last : last + 1;
            after[axis] = Shapes.extent(Math.max(reach(window, axis, positions) - end, 0));
        }
        return new Window(window.size(), window.strides(), window.dilations(), window.padBefore(), Ints.of(after));
    }

    /** How many elements so many positions of the window cover along an axis. */
    static long reach(Window window, int axis, long positions) {
        long span = (window.size().get(axis) - 1L) * window.dilations().get(axis) + 1;
        return (positions - 1) * window.strides().get(axis) + span;
    }

    static int[] positions(Window window, int[] extents) {
        int[] positions = new int[extents.length];
        Arrays.setAll(positions, axis -> Shapes.extent(window.positions(axis, extents[axis])));
        return positions;
    }

    /**
     * Lays out what a window over the last axes sees, as {@code [leading axes..., elements of the window,
     * positions...]}.
     */
    public static Term patches(Term x, Window window, Term fill) {
        int axes = window.size().size();
        int leading = x.rank() - axes;
        Term padded = x.pad(
                prefixed(leading, 0, window.padBefore()).toArray(),
                prefixed(leading, 0, window.padAfter()).toArray(),
                fill);
        int[] shape = Shapes.splice(x.shape(), leading, x.rank(), window.size().toArray());
        shape = Shapes.splice(shape, x.rank(), x.rank(), positions(window, Shapes.splice(x.shape(), 0, leading)));
        int[] strides = Arrays.copyOf(Shapes.strides(padded.shape()), shape.length);
        for (int axis = 0; axis < axes; axis++) {
            strides[x.rank() + axis] =
                    strides[leading + axis] * window.strides().get(axis);
            strides[leading + axis] *= window.dilations().get(axis);
        }
        return Axes.merge(padded.view(shape, 0, strides), leading, x.rank());
    }

    /** Folds each position of a window over the last axes. */
    static Term fold(Term x, Fold fold, Window window) {
        int leading = x.rank() - window.size().size();
        Window whole = new Window(
                prefixed(leading, 1, window.size()),
                prefixed(leading, 1, window.strides()),
                prefixed(leading, 1, window.dilations()),
                prefixed(leading, 0, window.padBefore()),
                prefixed(leading, 0, window.padAfter()));
        return x.trace().apply(new WindowReduce(fold, whole), x);
    }

    private static Ints prefixed(int count, int value, Ints rest) {
        return Ints.of(
                Shapes.splice(rest.toArray(), 0, 0, Ints.repeat(value, count).toArray()));
    }

    private static Ints atLeast(int least, int[] values, String what) {
        if (Arrays.stream(values).anyMatch(value -> value < least)) {
            throw new BadRequestException(what + " must be at least " + least + ", not " + Shapes.text(values));
        }
        return Ints.of(values);
    }
}
