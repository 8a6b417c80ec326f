package dev.tensite.formats.onnx.spatial;

import dev.tensite.core.graph.Shapes;
import dev.tensite.core.trace.Term;
import dev.tensite.formats.onnx.graph.Call;
import dev.tensite.formats.onnx.indexing.Axes;
import dev.tensite.program.Elementwise.Binary;
import dev.tensite.program.Fold;
import dev.tensite.program.Ints;
import dev.tensite.program.Scatter;
import dev.tensite.program.Window;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Pooling by a sliding window or over all spatial axes, and its inverse. */
final class Pooling {
    private Pooling() {}

    static List<Term> max(Call call) {
        Term x = call.input(0);
        Window window = rounded(call, padded(call));
        Term y = Sliding.fold(x, Fold.MAX, window);
        return call.wants(1) ? List.of(y, placesOfMaxima(call, window, y)) : List.of(y);
    }

    /** The flat position of the first element of each window that equals its maximum. */
    private static Term placesOfMaxima(Call call, Window window, Term maxima) {
        Term x = call.input(0);
        int[] extents = Sliding.spatial(x);
        int area = Shapes.product(extents, 0, extents.length);
        Term plane = call.trace().iota(area);
        Term outside = plane.scalar(area);
        Term seen = Sliding.patches(x, window, x.scalar(0));
        Term isMaximum = seen.equalTo(maxima.unsqueeze(2)).or(seen.equalTo(seen).not());
        Term places = isMaximum
                .select(Sliding.patches(plane.reshape(extents), window, outside), outside)
                .reduce(Fold.MIN, 2)
                .squeeze(2)
                .min(area - 1);
        if (call.attributes().flag("storage_order", false)) {
            int[] strides = new int[extents.length];
            Arrays.setAll(strides, axis -> Shapes.product(extents, 0, axis));
            places = plane.view(extents, 0, strides).reshape(area).gather(0, places);
        }
        Term planes = Axes.positions(maxima, 0).mul(x.extent(1)).add(Axes.positions(maxima, 1));
        return places.add(planes.mul(area));
    }

    static Term average(Call call) {
        Term x = call.input(0);
        Window padded = padded(call);
        Window window = rounded(call, padded);
        Term sums = Sliding.fold(x, Fold.SUM, window);
        boolean countsPads = call.attributes().flag("count_include_pad", false);
        Term counts = x.scalar(1);
        for (int axis = 0; axis < x.rank() - 2; axis++) {
            // What ceil_mode adds to the padding never counts.
            int countedBefore = countsPads ? padded.padBefore().get(axis) : 0;
            int countedAfter = countsPads
                    ? Math.min(padded.padAfter().get(axis), window.padAfter().get(axis))
                    : 0;
            int before = window.padBefore().get(axis) - countedBefore;
            int after = window.padAfter().get(axis) - countedAfter;
            if (before == 0 && after == 0) {
                counts = counts.mul(window.size().get(axis));
            } else {
                Window line = new Window(
                        Ints.of(window.size().get(axis)),
                        Ints.of(window.strides().get(axis)),
                        Ints.of(window.dilations().get(axis)),
                        Ints.of(before),
                        Ints.of(after));
                Term ones = x.scalar(1).broadcastTo(x.extent(2 + axis) + countedBefore + countedAfter);
                counts = counts.mul(Axes.along(Sliding.fold(ones, Fold.SUM, line), 2 + axis, x.rank()));
            }
        }
        return sums.div(counts);
    }

    static Term lp(Call call) {
        return norm(call, powers -> Sliding.fold(powers, Fold.SUM, rounded(call, padded(call))));
    }

    static Term globalMax(Call call) {
        return call.input(0).reduce(Fold.MAX, spatialAxes(call));
    }

    static Term globalAverage(Call call) {
        return call.input(0).mean(spatialAxes(call));
    }

    static Term globalLp(Call call) {
        return norm(call, powers -> powers.reduce(Fold.SUM, spatialAxes(call)));
    }

    static Term unpool(Call call) {
        Term x = call.input(0);
        Term places = Axes.ofShape(call.input(1), "the index tensor", x.shape());
        Window window = Sliding.declared(call.attributes(), kernel(call));
        int[] shape = x.shape();
        for (int axis = 0; axis < x.rank() - 2; axis++) {
            long pads = (long) window.padBefore().get(axis) + window.padAfter().get(axis);
            shape[2 + axis] = Shapes.extent(Sliding.reach(window, axis, shape[2 + axis]) - pads);
        }
        int[] wanted = call.has(2) ? Axes.extents(call.input(2), x.rank(), "output_shape") : shape;
        boolean padded = IntStream.range(0, x.rank()).allMatch(axis -> wanted[axis] >= shape[axis]);
        int[] indexed = padded ? shape : wanted;
        Term zeros = Axes.zeros(x, Shapes.product(indexed, 0, x.rank()));
        Term y = call.trace()
                .apply(new Scatter(Optional.empty()), zeros, places.reshape(x.size()), x.reshape(x.size()))
                .reshape(indexed);
        int[] after = new int[x.rank()];
        Arrays.setAll(after, axis -> wanted[axis] - indexed[axis]);
        return y.pad(new int[x.rank()], after, x.scalar(0));
    }

    private static Term norm(Call call, UnaryOperator<Term> sum) {
        Term x = call.input(0);
        int p = call.attributes().integer("p", 2);
        if (p == 2) {
            return sum.apply(x.mul(x)).sqrt();
        }
        return sum.apply(x.abs().zip(Binary.POW, x.scalar(p))).zip(Binary.POW, x.scalar(1.0 / p));
    }

    private static int[] spatialAxes(Call call) {
        return Shapes.range(2, Axes.ofRankAtLeast(call.input(0), 2, "the input").rank());
    }

    private static int[] kernel(Call call) {
        int[] kernel = call.attributes().integers("kernel_shape");
        Axes.ofRank(call.input(0), kernel.length + 2, "the input");
        return kernel;
    }

    private static Window padded(Call call) {
        return Sliding.over(call.attributes(), Sliding.spatial(call.input(0)), kernel(call));
    }

    /** With automatic padding, the specification gives the same extents in both modes. */
    private static Window rounded(Call call, Window window) {
        boolean up = call.attributes().flag("ceil_mode", false)
                && Sliding.AutoPad.of(call.attributes()) == Sliding.AutoPad.NOTSET;
        return up ? Sliding.roundedUp(window, Sliding.spatial(call.input(0))) : window;
    }
}
