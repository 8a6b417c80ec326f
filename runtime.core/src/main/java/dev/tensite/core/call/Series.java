package dev.tensite.core.call;

import dev.tensite.TensorType;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Continues input shapes that differ in one quantity, such as a sequence length, which may set several extents. */
final class Series {
    /** Among more shapes than this, such as the lengths of sound clips, one that is guessed is unlikely to come. */
    static final int MAX_SPAN = 512;

    private Series() {}

    /**
     * The shapes in the range of those seen, in the largest steps that reach them all, and as many beyond if each was larger
     * than the one before. The nearest to the last come first. Empty if more than one quantity varies.
     *
     * @param seen the types of each call's inputs, for at least two calls
     */
    static List<List<TensorType>> around(List<List<TensorType>> seen) {
        List<TensorType> last = seen.getLast();
        long[] origin = extents(last);
        List<long[]> offsets = new ArrayList<>();
        for (List<TensorType> types : seen) {
            long[] extents = extents(types);
            if (extents.length != origin.length || !types.equals(withExtents(last, extents))) {
                return List.of();
            }
            Arrays.setAll(extents, i -> extents[i] - origin[i]);
            offsets.add(extents);
        }
        int axis = Arrays.mismatch(offsets.getFirst(), offsets.getLast());
        if (axis < 0) {
            return List.of();
        }
        long unit = 0;
        for (long[] offset : offsets) {
            unit = BigInteger.valueOf(unit)
                    .gcd(BigInteger.valueOf(offset[axis]))
                    .longValue();
        }
        long[] step = offsets.getFirst().clone();
        long stepsToFirst = step[axis] / unit;
        Arrays.setAll(step, i -> step[i] / stepsToFirst);

        long lowest = 0;
        long highest = 0;
        long previous = Long.MIN_VALUE;
        boolean rising = true;
        for (long[] offset : offsets) {
            long steps = offset[axis] / unit;
            if (!Arrays.equals(offset, along(new long[step.length], step, steps))) {
                return List.of();
            }
            lowest = Math.min(lowest, steps);
            highest = Math.max(highest, steps);
            rising &= steps > previous;
            previous = steps;
        }
        return highest - lowest > MAX_SPAN ? List.of() : nearestFirst(last, step, lowest, rising ? -lowest : highest);
    }

    private static List<List<TensorType>> nearestFirst(List<TensorType> last, long[] step, long lowest, long highest) {
        long[] origin = extents(last);
        List<List<TensorType>> shapes = new ArrayList<>();
        for (long distance = 1; distance <= Math.max(-lowest, highest); distance++) {
            for (long steps : new long[] {distance, -distance}) {
                if (steps >= lowest && steps <= highest) {
                    shapes.add(withExtents(last, along(origin, step, steps)));
                }
            }
        }
        return shapes;
    }

    private static long[] along(long[] origin, long[] step, long steps) {
        long[] point = new long[origin.length];
        Arrays.setAll(point, i -> origin[i] + steps * step[i]);
        return point;
    }

    private static long[] extents(List<TensorType> types) {
        return types.stream()
                .flatMapToInt(type -> Arrays.stream(type.shape()))
                .asLongStream()
                .toArray();
    }

    private static List<TensorType> withExtents(List<TensorType> like, long[] extents) {
        List<TensorType> types = new ArrayList<>();
        int next = 0;
        for (TensorType type : like) {
            int[] shape = new int[type.rank()];
            for (int axis = 0; axis < shape.length; axis++) {
                shape[axis] = Math.clamp(extents[next++], -1, Integer.MAX_VALUE);
            }
            types.add(TensorType.of(type.elementType(), shape));
        }
        return types;
    }
}
