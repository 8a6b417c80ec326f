package dev.tensite.formats.onnx.algebra;

import dev.tensite.ElementType;
import dev.tensite.core.graph.Shapes;
import dev.tensite.core.trace.Term;
import dev.tensite.formats.onnx.graph.Call;
import dev.tensite.formats.onnx.indexing.Axes;
import dev.tensite.program.Elementwise.Unary;

/** Generates window functions and mel filter banks, in float64 until the last step. */
final class Filters {
    private Filters() {}

    /** The window {@code a0 - a1 cos(t) + a2 cos(2t)} over one turn. */
    static Term window(Call call, double a0, double a1, double a2) {
        int size = Axes.extent(call.input(0), "size");
        int period = call.attributes().flag("periodic", true) ? size : size - 1;
        Term angles = count(call, size).mul(2 * Math.PI / period);
        Term second = angles.mul(2).map(Unary.COS).mul(a2);
        return typed(call, angles.map(Unary.COS).mul(-a1).add(a0).add(second));
    }

    /** Triangles over whole bins, spaced as ONNX's reference does it, which the specification leaves open. */
    static Term mel(Call call) {
        int bands = Axes.extent(call.input(0), "num_mel_bins");
        int length = Axes.extent(call.input(1), "dft_length");
        double lowest = logPitch(call.real(3));
        double step = (logPitch(call.real(4)) - lowest) / (bands + 2.0);
        Term hertz = count(call, Shapes.extent(bands + 2L))
                .mul(step)
                .add(lowest)
                .map(Unary.EXPM1)
                .mul(700);
        Term corners = hertz.mul(length + 1.0).div(call.real(2)).map(Unary.FLOOR);
        Term left = corners.slice(0, 0, bands);
        Term peak = corners.slice(0, 1, bands + 1);
        Term right = corners.slice(0, 2, bands + 2);
        Term bins = count(call, length / 2 + 1).unsqueeze(1);
        Term rising = bins.sub(peak).div(peak.sub(left).max(1));
        Term falling = peak.sub(bins).div(right.sub(peak).max(1));
        return typed(call, rising.min(falling).add(1).max(0));
    }

    /** The mel scale, up to a factor that cancels. */
    private static double logPitch(double hertz) {
        return Math.log1p(hertz / 700);
    }

    private static Term count(Call call, int count) {
        return call.trace().iota(count).cast(ElementType.FLOAT64);
    }

    private static Term typed(Call call, Term values) {
        return values.cast(call.attributes().elementType("output_datatype", ElementType.FLOAT32));
    }
}
