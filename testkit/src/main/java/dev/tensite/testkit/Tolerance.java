package dev.tensite.testkit;

import dev.tensite.ElementType;
import dev.tensite.Tensor;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * How far a float may be from the reference. Integers and bools must always be equal, and NaN and the infinities must
 * appear in the same places.
 *
 * @param roundings how many steps may each be off by one epsilon of the result's type
 * @param terms how many terms are summed, in any order and in float32 or wider; their errors add as a random walk
 * @param floor the size below which an error is measured against this instead of the result
 * @param signedZeros whether the two zeros differ
 */
record Tolerance(double roundings, long terms, double floor, boolean signedZeros) {
    /** For operations that IEEE 754 defines to the bit, and for those that only move elements. */
    static final Tolerance EXACT = new Tolerance(0, 0, 0, true);

    /** As {@link #EXACT} where the sign of a zero is open. */
    static final Tolerance SAME_VALUE = new Tolerance(0, 0, 0, false);

    /** For elementary functions, which must keep their relative accuracy near zero and in the tails. */
    static final Tolerance FUNCTION = new Tolerance(4, 0, 0, false);

    /** A walk of n steps of at most half an epsilon has a deviation below 0.3 sqrt(n), so this is over six of them. */
    private static final double WALK = 2;

    /** For steps that may cancel. Cases scale their operands so that every intermediate is of order 1. */
    static Tolerance steps(double roundings) {
        return sums(roundings, 0);
    }

    static Tolerance sums(double roundings, long terms) {
        return new Tolerance(roundings, terms, 1, false);
    }

    /** Describes the first element that is too far off, if there is one. */
    Optional<String> difference(Tensor expected, Tensor actual) {
        if (!actual.type().equals(expected.type())) {
            return Optional.of("is " + actual.type() + " but should be " + expected.type());
        }
        if (actual.equals(expected)) {
            return Optional.empty();
        }
        ElementType type = expected.elementType();
        if (!type.isFloat()) {
            long[] wanted = expected.cast(ElementType.INT64).toLongArray();
            long[] got = actual.cast(ElementType.INT64).toLongArray();
            int at = Arrays.mismatch(wanted, got);
            return Optional.of(expected.type() + " has " + got[at] + " at " + at + " but should have " + wanted[at]);
        }
        double[] wanted = expected.cast(ElementType.FLOAT64).toDoubleArray();
        double[] got = actual.cast(ElementType.FLOAT64).toDoubleArray();
        return IntStream.range(0, got.length)
                .filter(at -> !accepts(type, wanted[at], got[at]))
                .mapToObj(at -> "%s has %s at %d but should have %s, within %s"
                        .formatted(expected.type(), got[at], at, wanted[at], allowance(type, wanted[at])))
                .findFirst();
    }

    private boolean accepts(ElementType type, double wanted, double got) {
        if (signedZeros || !Double.isFinite(wanted)) {
            return Double.compare(wanted, got) == 0;
        }
        return Math.abs(got - wanted) <= allowance(type, wanted);
    }

    private double allowance(ElementType type, double wanted) {
        if (roundings == 0 || !Double.isFinite(wanted)) {
            return 0;
        }
        double summing = epsilon(type == ElementType.FLOAT64 ? type : ElementType.FLOAT32);
        double relative = roundings * epsilon(type) + WALK * Math.sqrt((double) terms) * summing;
        // An inexact result may be flushed to zero where it is subnormal.
        return relative * (Math.abs(wanted) + floor) + smallestNormal(type);
    }

    private static double epsilon(ElementType type) {
        if (type.byteSize() == 2) {
            return type == ElementType.FLOAT16 ? 0x1p-10 : 0x1p-7;
        }
        return type == ElementType.FLOAT32 ? 0x1p-23 : 0x1p-52;
    }

    static double smallestNormal(ElementType type) {
        if (type == ElementType.FLOAT16) {
            return 0x1p-14;
        }
        return type == ElementType.FLOAT64 ? Double.MIN_NORMAL : Float.MIN_NORMAL;
    }
}
