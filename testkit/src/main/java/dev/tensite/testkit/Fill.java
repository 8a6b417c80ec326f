package dev.tensite.testkit;

import dev.tensite.ElementType;
import dev.tensite.Tensor;
import dev.tensite.TensorMemory;
import dev.tensite.TensorType;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.function.ToDoubleFunction;
import java.util.random.RandomGenerator;
import java.util.stream.DoubleStream;

/** Draws the elements of an operand. */
interface Fill {
    /** Floats between -1 and 1; integers and bools from their whole range. */
    Fill UNIT = scaled(1);

    /** Whole numbers from -2 to 2, which tie often, and whose short sums and products are exact in every type. */
    Fill FEW = between(-2, 3);

    /** Half {@linkplain #specials special values}, and half numbers of many sizes. */
    Fill EDGES = (type, random) -> {
        Tensor others = reals(type, random, r -> Math.scalb(r.nextDouble(-1, 1), r.nextInt(-8, 8)));
        return sprinkle(others, specials(type.elementType()), type.size() / 2, random);
    };

    Tensor draw(TensorType type, RandomGenerator random);

    /** Floats between {@code -scale} and {@code scale}. */
    static Fill scaled(double scale) {
        return around(0, scale);
    }

    static Fill around(double centre, double radius) {
        return (type, random) -> reals(type, random, r -> centre + radius * r.nextDouble(-1, 1));
    }

    /** Floats of which so many, each multiplied by one of order 1, sum to order 1. */
    static Fill forSumOf(long terms) {
        return scaled(Math.sqrt(3.0 / Math.max(terms, 3)));
    }

    /** Whole numbers, the upper bound excluded. */
    static Fill between(long low, long high) {
        return (type, random) ->
                shaped(Tensor.of(random.longs(type.size(), low, high).toArray()), type);
    }

    /** The same with NaN and infinities in a few places, so that most results stay finite. */
    default Fill withNonFinite() {
        Tensor nonFinite = Tensor.of(new double[] {Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY});
        return (type, random) -> sprinkle(draw(type, random), nonFinite.cast(type.elementType()), 4, random);
    }

    /** A vector of the values at which operations on a type have their special cases. */
    static Tensor specials(ElementType type) {
        if (type.isFloat()) {
            double tiny = Tolerance.smallestNormal(type);
            DoubleStream sizes = DoubleStream.of(
                    0, tiny / 4, tiny, 1e-7, 0.5, 1, 1.5, 2, 2.5, 3, 20, 80, 100, 300, 1e4, 0x1p31, 0x1p63, 0.5 / tiny);
            DoubleStream signed = DoubleStream.concat(sizes, DoubleStream.of(Double.POSITIVE_INFINITY))
                    .flatMap(size -> DoubleStream.of(size, -size));
            return Tensor.of(DoubleStream.concat(signed, DoubleStream.of(Double.NaN))
                            .toArray())
                    .cast(type);
        }
        int width = 8 * type.byteSize();
        long top = 1L << (width - 1);
        return Tensor.of(new long[] {0, 1, -1, 2, -2, 3, -7, width - 1, width, 32, 64, top, top - 1, top + 1})
                .cast(type);
    }

    private static Tensor reals(TensorType type, RandomGenerator random, ToDoubleFunction<RandomGenerator> real) {
        if (!type.elementType().isFloat()) {
            return type.elementType().isInteger()
                    ? shaped(Tensor.of(random.longs(type.size()).toArray()), type)
                    : between(0, 2).draw(type, random);
        }
        double[] values = new double[(int) type.size()];
        Arrays.setAll(values, _ -> real.applyAsDouble(random));
        return shaped(Tensor.of(values), type);
    }

    private static Tensor shaped(Tensor flat, TensorType type) {
        return flat.cast(type.elementType()).reshape(type.shape());
    }

    private static Tensor sprinkle(Tensor base, Tensor choices, long count, RandomGenerator random) {
        MemorySegment elements = TensorMemory.allocate(base.type()).copyFrom(TensorMemory.view(base));
        MemorySegment source = TensorMemory.view(choices);
        int width = base.elementType().byteSize();
        for (long i = 0; i < Math.min(count, base.size()); i++) {
            long from = random.nextLong(choices.size());
            MemorySegment.copy(source, from * width, elements, random.nextLong(base.size()) * width, width);
        }
        return TensorMemory.adopt(base.type(), elements);
    }
}
