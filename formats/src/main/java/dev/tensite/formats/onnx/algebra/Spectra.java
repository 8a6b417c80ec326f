package dev.tensite.formats.onnx.algebra;

import dev.tensite.BadRequestException;
import dev.tensite.core.graph.Shapes;
import dev.tensite.core.trace.Term;
import dev.tensite.formats.onnx.graph.Call;
import dev.tensite.formats.onnx.indexing.Axes;

/** DFT and STFT: cuts signals to length, and keeps or restores the redundant half of a real signal's spectrum. */
final class Spectra {
    private Spectra() {}

    static Term transform(Call call) {
        Term x = call.input(0);
        Complex given = Complex.of(x);
        long listed = call.opset() < 20 ? call.attributes().integer("axis", 1) : call.has(2) ? call.longValue(2) : -2;
        int axis = Shapes.axis(listed, x.rank());
        if (axis == x.rank() - 1) {
            throw new BadRequestException("the last axis holds the parts of each number, and cannot be transformed");
        }
        boolean inverse = call.attributes().flag("inverse", false);
        boolean oneSided = call.attributes().flag("onesided", false);
        long usual = inverse && oneSided ? 2 * (x.extent(axis) - 1L) : x.extent(axis);
        int length = positive(call.has(1) ? call.longValue(1) : usual, "the transform's length");
        Complex signal = given.map(part -> Axes.crop(part.moveAxis(axis, -1), -1, 0, length));
        if (inverse && oneSided) {
            return realSignal(signal, length).moveAxis(-1, axis).unsqueeze(-1);
        }
        Complex result = inverse ? Fourier.inverse(signal) : spectrum(signal, oneSided);
        return result.map(part -> part.moveAxis(-1, axis)).packed();
    }

    static Term shortTime(Call call) {
        Term x = call.input(0).rank() == 2 ? call.input(0).unsqueeze(2) : Axes.ofRank(call.input(0), 3, "the signal");
        int step = positive(call.longValue(1), "frame_step");
        long usual = call.has(2) ? call.input(2).size() : x.extent(1);
        int length = positive(call.has(3) ? call.longValue(3) : usual, "the frame's length");
        if (length > x.extent(1)) {
            throw new BadRequestException("a frame of " + length + " is longer than the signal " + x);
        }
        int[] shape = {x.extent(0), (x.extent(1) - length) / step + 1, length};
        Complex frames = Complex.of(x).map(part -> part.view(shape, 0, new int[] {x.extent(1), step, 1}));
        if (call.has(2)) {
            Term window = Axes.ofShape(call.input(2), "the window", length);
            frames = frames.map(window::mul);
        }
        // The attribute is on by default, though a complex signal has no redundant half.
        return spectrum(frames, call.attributes().flag("onesided", true) && x.extent(2) == 1)
                .packed();
    }

    private static Complex spectrum(Complex signal, boolean oneSided) {
        Complex whole = Fourier.forward(signal);
        return oneSided ? whole.map(part -> part.slice(-1, 0, part.extent(-1) / 2 + 1)) : whole;
    }

    /** A bin and its mirror image add up to twice the real part of either. */
    private static Term realSignal(Complex halfSpectrum, int length) {
        Term real = halfSpectrum.real();
        Term doubled = real.trace().iota(length).mul(2);
        Term limit = doubled.scalar(length);
        Term once = doubled.atMost(limit).cast(real.elementType());
        Term mirrored = doubled.scalar(0).lessThan(doubled).and(doubled.lessThan(limit));
        Term multiplicity = once.add(mirrored.cast(real.elementType()));
        return Fourier.inverse(halfSpectrum.map(multiplicity::mul)).real();
    }

    private static int positive(long value, String role) {
        if (value < 1) {
            throw new BadRequestException(role + " is " + value + " but must be positive");
        }
        return Shapes.extent(value);
    }
}
