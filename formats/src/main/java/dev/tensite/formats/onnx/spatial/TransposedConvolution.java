package dev.tensite.formats.onnx.spatial;

import dev.tensite.BadRequestException;
import dev.tensite.core.graph.Shapes;
import dev.tensite.core.trace.Term;
import dev.tensite.formats.onnx.graph.Attributes;
import dev.tensite.formats.onnx.graph.Call;
import dev.tensite.formats.onnx.indexing.Axes;
import dev.tensite.program.Conv;
import dev.tensite.program.Ints;
import dev.tensite.program.Window;

/**
 * Lowers a transposed convolution to a plain one of stride 1, so that no product with an inserted zero is computed.
 *
 * <p>Along an axis with stride {@code s}, output {@code q * s + r} is the sum over {@code t} of {@code x[q - t] * w[t *
 * s + r]}. So each phase {@code r} is a filter of its own, and the phases are interleaved afterwards.
 */
final class TransposedConvolution {
    private final Attributes attributes;
    private final Window window;
    private final int axes;
    private final int groups;

    /** Phases go first, so that a site with channels last interleaves whole rows; groups need their filters together. */
    private final Blocks.Order layout;

    private TransposedConvolution(Attributes attributes, int[] kernel) {
        this.attributes = attributes;
        this.window = Sliding.declared(attributes, kernel);
        this.axes = kernel.length;
        this.groups = attributes.integer("group", 1);
        this.layout = groups == 1 ? Blocks.Order.DCR : Blocks.Order.CRD;
    }

    static Term apply(Call call) {
        Term x = call.input(0);
        Term weights = call.input(1);
        int[] kernel = Sliding.kernelOf(call.attributes(), x, weights);
        return Convolutions.biased(
                new TransposedConvolution(call.attributes(), kernel).of(x, weights), call.optional(2));
    }

    private Term of(Term x, Term weights) {
        Term filters = x.trace().onWeights(() -> filtersByPhase(weights));
        int[] taps = Sliding.spatial(filters);
        int[] dilations = new int[axes];
        int[] pads = new int[axes];
        for (int axis = 0; axis < axes; axis++) {
            dilations[axis] = stride(axis) == 1 ? window.dilations().get(axis) : 1;
            pads[axis] = Shapes.extent((taps[axis] - 1L) * dilations[axis]);
        }
        Window full = new Window(Ints.of(taps), Ints.repeat(1, axes), Ints.of(dilations), Ints.of(pads), Ints.of(pads));
        Term phases = x.trace().apply(new Conv(full, groups), x, filters);
        return cropped(Blocks.interleave(phases, window.strides().toArray(), layout), Sliding.spatial(x));
    }

    /** Turns {@code [channels, filters / groups, kernel...]} into {@code [filters * phases, channels / groups, taps...]}. */
    private Term filtersByPhase(Term weights) {
        Term split = weights;
        for (int axis = axes - 1; axis >= 0; axis--) {
            split = tapsAndPhases(split, axis).reverse(2 + axis);
        }
        int[] order = new int[3 + 2 * axes];
        boolean phasesFirst = layout == Blocks.Order.DCR;
        order[phasesFirst ? 1 + axes : 1] = 2;
        order[2 + axes] = 1;
        for (int axis = 0; axis < axes; axis++) {
            order[(phasesFirst ? 1 : 2) + axis] = 4 + 2 * axis;
            order[3 + axes + axis] = 3 + 2 * axis;
        }
        return Axes.merge(Axes.split(split, 0, groups).transpose(order), 0, 2 + axes);
    }

    private Term tapsAndPhases(Term weights, int axis) {
        int position = 2 + axis;
        if (stride(axis) == 1) {
            return weights.unsqueeze(position + 1);
        }
        Term spaced = Axes.pad(
                weights.unsqueeze(position + 1),
                position + 1,
                0,
                window.dilations().get(axis) - 1,
                0);
        int taps = Shapes.extent(Math.ceilDiv(Sliding.reach(window, axis, 1), stride(axis)));
        int length = Shapes.extent((long) taps * stride(axis));
        return Axes.split(Axes.crop(Axes.merge(spaced, position, position + 2), position, 0, length), position, taps);
    }

    private Term cropped(Term full, int[] extents) {
        Sliding.AutoPad autoPad = Sliding.AutoPad.of(attributes);
        int[] extra = attributes.integers("output_padding", axes, 0);
        int[] wanted = attributes.has("output_shape") ? attributes.integers("output_shape") : new int[0];
        // Exporters disagree on whether batch and channels are listed.
        if (wanted.length != 0 && wanted.length != axes && wanted.length != axes + 2) {
            throw new BadRequestException("output_shape has " + wanted.length + " entries but needs " + axes);
        }
        Term result = full;
        for (int axis = 0; axis < axes; axis++) {
            long whole = Sliding.reach(window, axis, extents[axis]) + extra[axis];
            int start = window.padBefore().get(axis);
            long count = whole - start - window.padAfter().get(axis);
            if (wanted.length != 0 || autoPad.isSame()) {
                count = wanted.length != 0 ? wanted[wanted.length - axes + axis] : (long) extents[axis] * stride(axis);
                start = autoPad.before(Shapes.extent(Math.max(whole - count, 0)));
            }
            result = Axes.crop(result, 2 + axis, start, Shapes.extent(count));
        }
        return result;
    }

    private int stride(int axis) {
        return window.strides().get(axis);
    }
}
