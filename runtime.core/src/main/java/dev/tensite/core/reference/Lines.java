package dev.tensite.core.reference;

import dev.tensite.Tensor;
import dev.tensite.TensorType;
import dev.tensite.core.graph.Shapes;
import dev.tensite.program.Reduce;
import dev.tensite.program.Scan;
import dev.tensite.program.Sort;
import dev.tensite.site.CallContext;
import java.util.Arrays;

/** The primitives that fold or order the lines along some axes. Floats accumulate in double. */
record Lines(Tensor operand, TensorType result, CallContext context) {
    Tensor reduce(Reduce reduce) {
        Arithmetic arithmetic = Arithmetic.of(operand.elementType());
        Source source = Source.lines(operand, reduce.axes().toArray(), context);
        Sink sink = new Sink(result, context);
        long length = operand.size() / result.size();
        for (long line = 0; line < result.size(); line++) {
            long folded = arithmetic.identity(reduce.fold());
            for (long i = 0; i < length; i++) {
                folded = arithmetic.fold(reduce.fold(), folded, source.next());
            }
            sink.put(folded);
        }
        return sink.finish();
    }

    Tensor scan(Scan scan) {
        Arithmetic arithmetic = Arithmetic.of(operand.elementType());
        Source source = Source.lines(operand, new int[] {scan.axis()}, context);
        Sink sink = new Sink(result, context);
        int length = result.extent(scan.axis());
        for (long done = 0; done < result.size(); done += length) {
            long folded = arithmetic.identity(scan.fold());
            for (int i = 0; i < length; i++) {
                folded = arithmetic.fold(scan.fold(), folded, source.next());
                sink.put(folded);
            }
        }
        return alongAxis(sink.finish(), scan.axis());
    }

    Tensor sort(Sort sort) {
        Arithmetic arithmetic = Arithmetic.of(operand.elementType());
        Source source = Source.lines(operand, new int[] {sort.axis()}, context);
        Sink sink = new Sink(result, context);
        long[] keys = new long[operand.type().extent(sort.axis())];
        for (long done = 0; done < result.size(); done += sort.count()) {
            for (int i = 0; i < keys.length; i++) {
                long key = arithmetic.sortKey(source.next());
                keys[i] = sort.descending() ? ~key : key;
            }
            for (int position : smallest(keys, sort.count())) {
                sink.put(position);
            }
        }
        return alongAxis(sink.finish(), sort.axis());
    }

    /** The positions of the smallest keys in order, earlier ones first among equals. */
    private static int[] smallest(long[] keys, int count) {
        if (count == 1) {
            int best = 0;
            for (int i = 1; i < keys.length; i++) {
                best = keys[i] < keys[best] ? i : best;
            }
            return new int[] {best};
        }
        // The rank of a key, unlike the key, leaves room in a long for the position that breaks ties.
        long[] sorted = keys.clone();
        Arrays.sort(sorted);
        long[] ranked = new long[keys.length];
        Arrays.setAll(ranked, i -> (long) Arrays.binarySearch(sorted, keys[i]) << 32 | i);
        Arrays.sort(ranked);
        int[] positions = new int[count];
        Arrays.setAll(positions, i -> (int) ranked[i]);
        return positions;
    }

    /** Lays lines that were written one after another back along their axis. */
    private Tensor alongAxis(Tensor lines, int axis) {
        int length = result.extent(axis);
        int inner = Shapes.strides(result.shape())[axis];
        if (length == 1 || inner == 1) {
            return lines;
        }
        int[] shape = {(int) (result.size() / length / inner), length, inner};
        return Movement.rearrange(lines, new Walk(shape, 0, new int[] {length * inner, 1, length}), result, context);
    }
}
