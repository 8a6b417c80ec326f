package dev.tensite.spark;

import dev.tensite.BadRequestException;
import dev.tensite.ElementType;
import dev.tensite.Tensor;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import scala.collection.Seq;
import scala.jdk.javaapi.CollectionConverters;

/** Turns a cell, as Spark hands it to Java, into a tensor. A complaint goes on from the name of the cell's column. */
final class NestedArrays {
    private static final int UNSEEN = -1;

    private final ElementType target;
    private final int[] shape;
    private final List<Object> elements = new ArrayList<>();

    private NestedArrays(int depth, ElementType target) {
        this.target = target;
        this.shape = new int[depth];
        Arrays.fill(shape, UNSEEN);
    }

    /** Rounds to a floating type, short of overflow, and otherwise refuses a value that would change. */
    static Tensor toTensor(Object cell, int depth, ElementType target) {
        NestedArrays arrays = new NestedArrays(depth, target);
        arrays.collect(cell, 0);
        int[] shape =
                IntStream.of(arrays.shape).map(extent -> Math.max(extent, 0)).toArray();
        return (target.isFloat() ? arrays.rounded() : arrays.exact()).reshape(shape);
    }

    private void collect(@Nullable Object value, int axis) {
        switch (value) {
            case null -> throw new BadRequestException("has a null inside its array");
            case Seq<?> array -> {
                requireExtent(axis, array.size());
                for (Object part : CollectionConverters.asJava(array)) {
                    collect(part, axis + 1);
                }
            }
            case byte[] binary -> {
                requireExtent(axis, binary.length);
                for (byte octet : binary) {
                    elements.add(target.equals(ElementType.INT8) ? (int) octet : Byte.toUnsignedInt(octet));
                }
            }
            case Boolean flag -> elements.add(flag ? 1 : 0);
            default -> elements.add(value);
        }
    }

    private void requireExtent(int axis, int extent) {
        if (shape[axis] != UNSEEN && shape[axis] != extent) {
            throw new BadRequestException("is ragged: it has arrays of " + shape[axis] + " and of " + extent);
        }
        shape[axis] = extent;
    }

    private Tensor rounded() {
        double[] values = new double[elements.size()];
        Arrays.setAll(values, i -> ((Number) elements.get(i)).doubleValue());
        Tensor tensor = Tensor.of(values).cast(target);
        double[] held = tensor.cast(ElementType.FLOAT64).toDoubleArray();
        for (int i = 0; i < values.length; i++) {
            if (Double.isInfinite(held[i]) && Double.isFinite(values[i])) {
                throw unfit(values[i]);
            }
        }
        return tensor;
    }

    private Tensor exact() {
        long[] values = new long[elements.size()];
        Arrays.setAll(values, i -> toLong((Number) elements.get(i)));
        Tensor tensor = Tensor.of(values).cast(target);
        int changed = Arrays.mismatch(values, tensor.cast(ElementType.INT64).toLongArray());
        if (changed >= 0) {
            throw unfit(values[changed]);
        }
        return tensor;
    }

    private long toLong(Number number) {
        try {
            return switch (number) {
                case BigDecimal decimal -> decimal.longValueExact();
                case Float _, Double _ -> new BigDecimal(number.doubleValue()).longValueExact();
                default -> number.longValue();
            };
        } catch (ArithmeticException | NumberFormatException _) {
            throw unfit(number);
        }
    }

    private BadRequestException unfit(Number number) {
        return new BadRequestException("holds " + number + ", which is no " + target);
    }
}
