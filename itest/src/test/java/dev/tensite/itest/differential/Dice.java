package dev.tensite.itest.differential;

import dev.tensite.ElementType;
import dev.tensite.Tensor;
import dev.tensite.TensorType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** The random choices that graphs are made of. */
final class Dice {
    private static final int MAX_ELEMENTS = 3000;

    private final SplittableRandom random;

    Dice(long seed) {
        this.random = new SplittableRandom(seed);
    }

    /** Both ends are included. */
    int between(int low, int high) {
        return random.nextInt(low, Math.max(low, high) + 1);
    }

    int[] several(int count, int low, int high) {
        return IntStream.range(0, count).map(_ -> between(low, high)).toArray();
    }

    boolean chance(double probability) {
        return random.nextDouble() < probability;
    }

    int flag() {
        return between(0, 1);
    }

    @SafeVarargs
    final <T> T oneOf(T... choices) {
        return choices[random.nextInt(choices.length)];
    }

    <T> T among(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** An axis, counted from either end. */
    int axis(int rank) {
        return between(-rank, rank - 1);
    }

    int[] permutation(int count) {
        List<Integer> order = new ArrayList<>(IntStream.range(0, count).boxed().toList());
        Collections.shuffle(order, random);
        return order.stream().mapToInt(Integer::intValue).toArray();
    }

    /** Some distinct axes, counted from either end. */
    int[] axes(int rank) {
        return Arrays.stream(permutation(rank))
                .limit(between(1, rank))
                .map(axis -> axis - rank * flag())
                .toArray();
    }

    /** Mostly small, and sometimes around the width of a vector. */
    int extent() {
        return chance(0.2) ? oneOf(7, 8, 15, 16, 17, 31, 33, 64, 67) : between(1, 5);
    }

    int[] shape(int rank) {
        int[] shape = IntStream.range(0, rank).map(_ -> extent()).toArray();
        return TensorType.of(ElementType.BOOL, shape).size() <= MAX_ELEMENTS ? shape : shape(rank);
    }

    /** A shape that broadcasts to the given one. */
    int[] within(int[] shape) {
        int skipped = chance(0.6) ? 0 : between(0, shape.length);
        return Arrays.stream(shape)
                .skip(skipped)
                .map(extent -> chance(0.25) ? 1 : extent)
                .toArray();
    }

    /** Floats are multiples of a quarter, so that sums and products of a few are exact and ties are common. */
    Tensor tensor(ElementType type, double low, double high, int... shape) {
        double unit = type.isFloat() ? 0.25 : 1;
        boolean signed = !type.isUnsigned() && type != ElementType.BOOL;
        int from = (int) Math.ceil((signed ? low : Math.max(low, 0)) / unit);
        int to = type == ElementType.BOOL ? 1 : (int) (high / unit);
        double[] values = new double[(int) TensorType.of(type, shape).size()];
        Arrays.setAll(values, _ -> between(from, to) * unit);
        return Tensor.of(values).cast(type).reshape(shape);
    }
}
