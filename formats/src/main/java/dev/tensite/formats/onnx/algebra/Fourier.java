package dev.tensite.formats.onnx.algebra;

import dev.tensite.core.graph.Shapes;
import dev.tensite.core.trace.Term;
import dev.tensite.core.trace.Trace;
import dev.tensite.formats.onnx.indexing.Axes;
import java.util.List;

/**
 * The discrete Fourier transform along the last axis. Short ones are a matrix product, which sites run faster than
 * butterflies; longer ones are split into short ones, so that work and tables grow little faster than the length.
 */
final class Fourier {
    private static final int SHORT = 256;

    private Fourier() {}

    static Complex forward(Complex x) {
        int length = x.real().extent(-1);
        if (length <= SHORT) {
            Trace trace = x.real().trace();
            // The matrix follows the input's shape, but few lengths come here, so all of them can be kept.
            Complex matrix = trace.onWeights(() -> twiddles(x, length, length, length));
            return x.times(matrix, Term::matmul);
        }
        int factor = (int) Math.sqrt(length);
        while (length % factor != 0) {
            factor--;
        }
        return factor > 1 ? split(x, factor, length / factor) : byConvolution(x, length);
    }

    static Complex inverse(Complex x) {
        int length = x.real().extent(-1);
        return forward(x.conjugate()).conjugate().map(part -> part.div(length));
    }

    /** Cooley and Tukey: transforms the columns of the signal laid out as a matrix, turns them, then its rows. */
    private static Complex split(Complex x, int rows, int columns) {
        int[] shape = x.real().shape();
        Complex matrix = x.map(part -> Axes.split(Axes.merge(part, 0, shape.length - 1), 1, rows));
        Complex turned = forward(transposed(matrix)).times(twiddles(x, columns, rows, rows * columns), Term::mul);
        return transposed(forward(transposed(turned))).map(part -> part.reshape(shape));
    }

    /** Bluestein: a transform of prime length is a convolution with a chirp, done at a length that splits well. */
    private static Complex byConvolution(Complex x, int length) {
        int padded = Shapes.extent(Long.highestOneBit(2L * length - 1) << 1);
        Term steps = x.real().trace().iota(length);
        Complex chirp = Complex.roots(steps.mul(steps), 2L * length, x.real().elementType());
        Complex filter = chirp.conjugate()
                .map(part -> part.trace()
                        .concat(
                                0,
                                List.of(
                                        Axes.crop(part, 0, 0, padded - length + 1),
                                        part.slice(0, 1, length).reverse(0))));
        Complex signal = x.times(chirp, Term::mul).map(part -> Axes.crop(part, -1, 0, padded));
        return inverse(forward(signal).times(forward(filter), Term::mul))
                .map(part -> part.slice(-1, 0, length))
                .times(chirp, Term::mul);
    }

    private static Complex twiddles(Complex like, int height, int width, int period) {
        Trace trace = like.real().trace();
        return Complex.roots(
                trace.iota(height).unsqueeze(1).mul(trace.iota(width)),
                period,
                like.real().elementType());
    }

    private static Complex transposed(Complex matrices) {
        return matrices.map(part -> part.transpose(0, 2, 1));
    }
}
