package dev.tensite.spark;

import dev.tensite.BadRequestException;
import dev.tensite.ElementType;
import dev.tensite.Port;
import dev.tensite.Tensor;
import dev.tensite.TensorType;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructType;

/**
 * Reads one row's part of an input from a column.
 *
 * @param depth how deeply the column nests arrays
 * @param extents what the model wants of one row, with -1 for any extent
 */
record InputColumn(String name, String column, int index, int depth, String elementType, List<Integer> extents)
        implements Serializable {
    private static final int ANY = -1;

    static InputColumn of(Port port, String column, StructType schema, boolean batchAxis) {
        List<String> names = List.of(schema.fieldNames());
        int index = names.indexOf(column);
        if (index < 0 || index != names.lastIndexOf(column)) {
            throw new BadRequestException("input " + port + " needs exactly one column \"" + column + "\" among "
                    + names + "; name another with SparkModel.Builder.input");
        }
        DataType type = schema.fields()[index].dataType();
        int depth = depthOf(type, column);
        List<Integer> extents = port.dimensions()
                .map(dimensions -> dimensions.stream()
                        .skip(batchAxis ? 1 : 0)
                        .map(dimension -> dimension.extent().orElse(ANY))
                        .toList())
                .orElseGet(() -> Collections.nCopies(depth, ANY));
        if (depth != extents.size() && (depth > 1 || Collections.frequency(extents, ANY) > 1)) {
            throw new BadRequestException("column \"" + column + "\" is " + type.simpleString() + " but input " + port
                    + " needs arrays nested " + extents.size() + " deep");
        }
        String elementType = port.elementType().orElseThrow().name();
        return new InputColumn(port.name(), column, index, depth, elementType, extents);
    }

    private static int depthOf(DataType type, String column) {
        return switch (type) {
            case ArrayType array -> 1 + depthOf(array.elementType(), column);
            case BinaryType _ -> 1;
            case NumericType _, BooleanType _ -> 0;
            default ->
                throw new BadRequestException("column \"" + column + "\" holds " + type.simpleString()
                        + ", not numbers, booleans or bytes; cast it, or for an MLlib vector use vector_to_array");
        };
    }

    /** Converts a cell, or says in a {@link BadRequestException} why it is misshapen. */
    Tensor read(Object cell) {
        ElementType target = ElementType.values().stream()
                .filter(type -> type.name().equals(elementType))
                .findFirst()
                .orElseThrow();
        try {
            Tensor tensor = NestedArrays.toTensor(cell, depth, target);
            return tensor.reshape(fit(tensor));
        } catch (BadRequestException misshapen) {
            throw new BadRequestException("column \"" + column + "\" " + misshapen.getMessage(), misshapen);
        }
    }

    private int[] fit(Tensor tensor) {
        int[] shape = depth == extents.size() ? tensor.shape() : unflatten(tensor.size());
        boolean fits = IntStream.range(0, shape.length)
                        .allMatch(axis -> extents.get(axis) == ANY || extents.get(axis) == shape[axis])
                && TensorType.of(tensor.elementType(), shape).size() == tensor.size();
        if (!fits) {
            throw new BadRequestException("has the shape " + Arrays.toString(tensor.shape()) + " but input \"" + name
                    + "\" wants " + extents.toString().replace(Integer.toString(ANY), "any"));
        }
        return shape;
    }

    private int[] unflatten(long size) {
        long known = extents.stream()
                .filter(extent -> extent > 0)
                .mapToLong(Integer::longValue)
                .reduce(1, Math::multiplyExact);
        return extents.stream()
                .mapToInt(extent -> extent == ANY ? (int) (size / known) : extent)
                .toArray();
    }
}
