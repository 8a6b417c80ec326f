package dev.tensite.testkit;

import dev.tensite.core.graph.Shapes;
import dev.tensite.core.trace.Term;
import dev.tensite.program.Conv;
import dev.tensite.program.Fold;
import dev.tensite.program.Ints;
import dev.tensite.program.Window;
import dev.tensite.program.WindowReduce;
import java.util.Arrays;

/** Builds a window, which starts with strides and dilations of 1 and no padding. */
record Sliding(Ints size, Ints strides, Ints dilations, Ints before, Ints after) {
    static Sliding of(int... size) {
        Ints ones = Ints.repeat(1, size.length);
        Ints zeros = Ints.repeat(0, size.length);
        return new Sliding(Ints.of(size), ones, ones, zeros, zeros);
    }

    Sliding stride(int... steps) {
        return new Sliding(size, Ints.of(steps), dilations, before, after);
    }

    Sliding dilate(int... gaps) {
        return new Sliding(size, strides, Ints.of(gaps), before, after);
    }

    Sliding pad(int... counts) {
        return padBefore(counts).padAfter(counts);
    }

    Sliding padBefore(int... counts) {
        return new Sliding(size, strides, dilations, Ints.of(counts), after);
    }

    Sliding padAfter(int... counts) {
        return new Sliding(size, strides, dilations, before, Ints.of(counts));
    }

    int taps() {
        return Arrays.stream(size.toArray()).reduce(1, Math::multiplyExact);
    }

    Term conv(Term images, Term weights) {
        Window window = new Window(size, strides, dilations, before, after);
        return images.trace().apply(new Conv(window, images.extent(1) / weights.extent(1)), images, weights);
    }

    /** Slides over the last axes. */
    Term pool(Fold fold, Term x) {
        int rank = x.rank();
        Window window = new Window(
                lead(size, 1, rank),
                lead(strides, 1, rank),
                lead(dilations, 1, rank),
                lead(before, 0, rank),
                lead(after, 0, rank));
        return x.trace().apply(new WindowReduce(fold, window), x);
    }

    private static Ints lead(Ints values, int filler, int rank) {
        return Ints.of(Shapes.splice(
                values.toArray(),
                0,
                0,
                Ints.repeat(filler, rank - values.size()).toArray()));
    }
}
