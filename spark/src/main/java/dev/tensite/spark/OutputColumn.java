package dev.tensite.spark;

import dev.tensite.BadRequestException;
import dev.tensite.Tensor;
import java.io.Serializable;
import java.lang.reflect.Array;
import java.util.Arrays;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** Writes one row's part of an output as a number, or as arrays nested to the given depth. */
record OutputColumn(String name, String column, Cell cell, int depth) implements Serializable {
    DataType dataType() {
        DataType type = cell.dataType();
        for (int level = 0; level < depth; level++) {
            type = DataTypes.createArrayType(type, false);
        }
        return type;
    }

    Object write(Tensor tensor) {
        if (tensor.rank() != depth) {
            throw new BadRequestException("a row of output \"" + name + "\" is " + tensor.type()
                    + " but the model declares " + depth + " axes for it; correct the model, or declare the output in"
                    + " a formula around it");
        }
        Object elements = cell.toArray(tensor);
        return depth == 0 ? Array.get(elements, 0) : nest(elements, tensor.shape(), 0, 0);
    }

    /** The array on an axis that is the given one among all the arrays on that axis. */
    private static Object nest(Object elements, int[] shape, int axis, int position) {
        int extent = shape[axis];
        if (axis == shape.length - 1) {
            Object innermost = Array.newInstance(elements.getClass().getComponentType(), extent);
            System.arraycopy(elements, position * extent, innermost, 0, extent);
            return innermost;
        }
        Object[] parts = new Object[extent];
        Arrays.setAll(parts, i -> nest(elements, shape, axis + 1, position * extent + i));
        return parts;
    }
}
