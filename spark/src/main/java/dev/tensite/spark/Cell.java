package dev.tensite.spark;

import dev.tensite.ElementType;
import dev.tensite.Tensor;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** The Spark types that hold a tensor's elements. Spark has no unsigned or 16-bit floating types, so those widen. */
enum Cell {
    BOOLEAN,
    BYTE,
    SHORT,
    INT,
    LONG,
    FLOAT,
    DOUBLE;

    static Cell holding(ElementType type) {
        if (type.isFloat()) {
            return type.byteSize() == Double.BYTES ? DOUBLE : FLOAT;
        }
        if (!type.isInteger()) {
            return BOOLEAN;
        }
        return switch (type.isUnsigned() ? 2 * type.byteSize() : type.byteSize()) {
            case Byte.BYTES -> BYTE;
            case Short.BYTES -> SHORT;
            case Integer.BYTES -> INT;
            default -> LONG;
        };
    }

    DataType dataType() {
        return switch (this) {
            case BOOLEAN -> DataTypes.BooleanType;
            case BYTE -> DataTypes.ByteType;
            case SHORT -> DataTypes.ShortType;
            case INT -> DataTypes.IntegerType;
            case LONG -> DataTypes.LongType;
            case FLOAT -> DataTypes.FloatType;
            case DOUBLE -> DataTypes.DoubleType;
        };
    }

    /** All the elements, as a Java array of this primitive type. */
    Object toArray(Tensor tensor) {
        return switch (this) {
            case BOOLEAN -> tensor.cast(ElementType.BOOL).toBooleanArray();
            case BYTE -> tensor.cast(ElementType.INT8).toByteArray();
            case SHORT -> tensor.cast(ElementType.INT16).toShortArray();
            case INT -> tensor.cast(ElementType.INT32).toIntArray();
            case LONG -> tensor.cast(ElementType.INT64).toLongArray();
            case FLOAT -> tensor.cast(ElementType.FLOAT32).toFloatArray();
            case DOUBLE -> tensor.cast(ElementType.FLOAT64).toDoubleArray();
        };
    }
}
