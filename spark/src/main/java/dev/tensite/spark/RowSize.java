package dev.tensite.spark;

import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;
import scala.collection.Iterable;
import scala.collection.Iterator;

/** Estimates the heap that a row holds. Spark's own estimator reflects over the row's schema too, which is too slow. */
final class RowSize {
    /** A reference and a small object, such as a boxed number. */
    private static final int BOXED = 24;

    private RowSize() {}

    static long of(@Nullable Object value) {
        return BOXED
                + switch (value) {
                    case String text -> text.length();
                    case byte[] binary -> binary.length;
                    case Row row -> ofFields(row);
                    case Tuple2<?, ?> entry -> of(entry._1()) + of(entry._2());
                    case Iterable<?> collection -> ofElements(collection);
                    case null, default -> 0;
                };
    }

    private static long ofFields(Row row) {
        long bytes = 0;
        for (int i = 0; i < row.length(); i++) {
            bytes += of(row.get(i));
        }
        return bytes;
    }

    private static long ofElements(Iterable<?> collection) {
        long bytes = 0;
        for (Iterator<?> elements = collection.iterator(); elements.hasNext(); ) {
            Object element = elements.next();
            if (element instanceof Number) {
                return (long) collection.size() * BOXED;
            }
            bytes += of(element);
        }
        return bytes;
    }
}
