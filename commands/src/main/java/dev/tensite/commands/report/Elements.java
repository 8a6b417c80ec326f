package dev.tensite.commands.report;

import dev.tensite.ElementType;
import dev.tensite.Tensor;
import dev.tensite.TensorMemory;
import dev.tensite.TensorType;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Reads elements of any type as text. */
public final class Elements {
    private Elements() {}

    /** The first elements in row-major order. Integers are exact. */
    public static List<String> first(Tensor tensor, int count) {
        return IntStream.range(0, (int) Math.min(count, tensor.size()))
                .mapToObj(index -> at(tensor, index))
                .toList();
    }

    public static String at(Tensor tensor, int index) {
        ElementType type = tensor.elementType();
        MemorySegment bytes = TensorMemory.view(tensor).asSlice((long) index * type.byteSize(), type.byteSize());
        Tensor element = Tensor.copyOf(TensorType.of(type), bytes);
        if (type.isFloat()) {
            return Figures.brief(doubles(element)[0]);
        }
        long value = element.cast(ElementType.INT64).toLongArray()[0];
        if (type.isInteger()) {
            return type.isUnsigned() ? Long.toUnsignedString(value) : Long.toString(value);
        }
        return Boolean.toString(value != 0);
    }

    public static double[] doubles(Tensor tensor) {
        return tensor.cast(ElementType.FLOAT64).toDoubleArray();
    }

    /** The coordinates of a flat index, such as {@code [0,3,17]}. */
    public static String position(Tensor tensor, int index) {
        int[] coordinates = tensor.shape();
        int rest = index;
        for (int axis = coordinates.length - 1; axis >= 0; axis--) {
            int extent = coordinates[axis];
            coordinates[axis] = rest % extent;
            rest /= extent;
        }
        return Arrays.toString(coordinates).replace(" ", "");
    }
}
