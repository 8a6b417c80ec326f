package dev.tensite.formats.onnx.indexing;

import dev.tensite.ElementType;
import dev.tensite.core.trace.Term;
import dev.tensite.program.Elementwise.Unary;

/** Turns floats into integers without wrapping around. */
public final class Rounding {
    private Rounding() {}

    /** Rounds to even and saturates. */
    public static Term toIntegers(Term x, ElementType target) {
        return saturate(x.map(Unary.ROUND), target);
    }

    /** Casts whole numbers, and gives the nearest end of the integer type's range for those outside it. */
    public static Term saturate(Term whole, ElementType target) {
        double values = Math.scalb(1.0, Byte.SIZE * target.byteSize());
        double least = target.isUnsigned() ? 0 : -values / 2;
        return whole.max(least).min(least + values - 1).cast(target);
    }
}
