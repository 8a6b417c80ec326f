package dev.tensite.core.reference;

/** The error function, to within a few units in the last place of a double. */
final class ErrorFunction {
    private static final double ROOT_PI = Math.sqrt(Math.PI);

    /** Below this the series is short; from it on the continued fraction is. */
    private static final double SERIES_END = 2;

    /** From here on the result rounds to 1. */
    private static final double SATURATION = 6;

    private static final int FRACTION_DEPTH = 60;

    private ErrorFunction() {}

    static double erf(double x) {
        double size = Math.abs(x);
        if (size >= SATURATION) {
            return Math.signum(x);
        }
        return size < SERIES_END ? series(x) : Math.copySign(1 - complement(size), x);
    }

    /** The series {@code x + 2x^3/3 + 4x^5/15 + ...}, whose terms have one sign and so do not cancel. */
    private static double series(double x) {
        double square = x * x;
        double term = 1;
        double tail = 0;
        for (int odd = 3; term > 0x1p-56; odd += 2) {
            term *= 2 * square / odd;
            tail += term;
        }
        return x * (2 / ROOT_PI * Math.exp(-square) * (1 + tail));
    }

    /** Laplace's continued fraction for {@code 1 - erf(x)}, evaluated from the inside out. */
    private static double complement(double x) {
        double fraction = x;
        for (int depth = FRACTION_DEPTH; depth > 0; depth--) {
            fraction = x + 0.5 * depth / fraction;
        }
        return Math.exp(-x * x) / (ROOT_PI * fraction);
    }
}
