package dev.tensite.core.evidence;

import dev.tensite.ElementType;
import dev.tensite.Tensor;
import dev.tensite.TensorMemory;
import dev.tensite.TensorType;
import java.lang.foreign.MemorySegment;
import java.util.Locale;
import java.util.PrimitiveIterator;

/** Measures how one tensor differs from a trusted one of the same type, without copying either whole. */
final class Difference {
    private static final int CHUNK = 4096;

    /** Larger values are masks, whose size says nothing about their neighbours' errors. */
    private static final double MASK = 1e9;

    /** Shorter rows are too noisy to be judged alone. */
    private static final int SHORTEST_ROW = 4;

    /** A row is judged against at least this share of the typical row's norm. */
    private static final double FAINT_ROW = 0.25;

    private final long size;
    private final double tolerance;

    /** The root mean square of the trusted values. */
    private final double scale;

    private long outliers;
    private double largest;
    private String example = "";
    private double squaredError;
    private double squaredNorm;
    private double rowError;
    private double rowShare;

    private Difference(Tensor expected, double tolerance) {
        this.size = expected.size();
        this.tolerance = tolerance;
        double sum = 0;
        for (PrimitiveIterator.OfDouble values = elementsOf(expected); values.hasNext(); ) {
            sum += squareUnlessMask(values.nextDouble());
        }
        this.scale = Math.sqrt(sum / (double) size);
    }

    /** An element is an outlier if it is off by more than the tolerance times its own size plus the typical one. */
    static Difference of(Tensor expected, Tensor actual, double tolerance) {
        Difference difference = new Difference(expected, tolerance);
        int width = expected.type().rank() == 0 ? 1 : expected.type().extent(-1);
        PrimitiveIterator.OfDouble wanted = elementsOf(expected);
        PrimitiveIterator.OfDouble got = elementsOf(actual);
        for (long start = 0; start < difference.size; start += width) {
            difference.addRow(start, width, wanted, got);
        }
        return difference;
    }

    private void addRow(long start, int width, PrimitiveIterator.OfDouble wanted, PrimitiveIterator.OfDouble got) {
        long outliersBefore = outliers;
        double error = 0;
        double norm = 0;
        for (int i = 0; i < width; i++) {
            double expected = wanted.nextDouble();
            double off = add(start + i, expected, got.nextDouble());
            error += off * off;
            norm += squareUnlessMask(expected);
        }
        squaredError += error;
        squaredNorm += norm;
        if (width >= SHORTEST_ROW && error > 0) {
            double faint = FAINT_ROW * scale * Math.sqrt(width);
            rowError = Math.max(rowError, Math.sqrt(error) / Math.max(Math.sqrt(norm), faint));
            rowShare = Math.max(rowShare, (double) (outliers - outliersBefore) / width);
        }
    }

    /** Returns how far an element is off, for the norms. */
    private double add(long position, double expected, double actual) {
        if (expected == actual || (Double.isNaN(expected) && Double.isNaN(actual))) {
            return 0;
        }
        boolean finite = Double.isFinite(expected) && Double.isFinite(actual);
        double off = finite ? Math.abs(actual - expected) : Double.POSITIVE_INFINITY;
        if (finite && off <= tolerance * (Math.abs(expected) + scale)) {
            return Math.abs(expected) < MASK ? off : 0;
        }
        outliers++;
        if (off > largest) {
            largest = off;
            example = String.format(Locale.ROOT, "; element %d is %.7g instead of %.7g", position, actual, expected);
        }
        return off;
    }

    private static double squareUnlessMask(double value) {
        return Math.abs(value) < MASK ? value * value : 0;
    }

    private static PrimitiveIterator.OfDouble elementsOf(Tensor tensor) {
        ElementType type = tensor.type().elementType();
        MemorySegment bytes = TensorMemory.view(tensor);
        return new PrimitiveIterator.OfDouble() {
            private double[] chunk = {};
            private long position;

            @Override
            public boolean hasNext() {
                return position < tensor.size();
            }

            @Override
            public double nextDouble() {
                if (position % CHUNK == 0) {
                    TensorType part = TensorType.of(type, (int) Math.min(CHUNK, tensor.size() - position));
                    chunk = Tensor.copyOf(part, bytes.asSlice(position * type.byteSize(), part.byteSize()))
                            .cast(ElementType.FLOAT64)
                            .toDoubleArray();
                }
                return chunk[(int) (position++ % CHUNK)];
            }
        };
    }

    long outliers() {
        return outliers;
    }

    /** How far the worst outlier is off. */
    double largest() {
        return largest;
    }

    /** The relative L2 error of the whole. */
    double error() {
        return squaredError == 0 ? 0 : Math.sqrt(squaredError / squaredNorm);
    }

    /** The largest relative L2 error of a row along the last axis. */
    double rowError() {
        return rowError;
    }

    /** The largest share of outliers in a row. */
    double rowShare() {
        return rowShare;
    }

    String elements() {
        // Integers above 2^53 can differ although their doubles do not.
        return Math.max(outliers, 1) + " of " + size + " elements differ" + example;
    }

    String norms() {
        return String.format(
                Locale.ROOT, "the relative error is %.2g in all and %.2g in the worst row", error(), rowError);
    }
}
