package dev.tensite.spark;

import dev.tensite.BadRequestException;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Which columns a task reads and appends, and how it batches them. */
record Layout(
        List<InputColumn> inputs,
        List<OutputColumn> outputs,
        Batching batching,
        @Nullable String errorColumn) implements Serializable {

    StructType extend(StructType given) {
        StructType schema = given;
        for (OutputColumn output : outputs) {
            schema = schema.add(unused(output.column(), schema), output.dataType());
        }
        return errorColumn == null ? schema : schema.add(unused(errorColumn, schema), DataTypes.StringType);
    }

    /** By default Spark does not tell names apart by case. */
    private static String unused(String column, StructType schema) {
        if (Stream.of(schema.fieldNames()).anyMatch(column::equalsIgnoreCase)) {
            throw new BadRequestException("there is a column \"" + column
                    + "\" already; drop it, or choose another name with SparkModel.Builder.output or errorColumn");
        }
        return column;
    }
}
