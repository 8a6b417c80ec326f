package dev.tensite.formats.onnx.indexing;

import dev.tensite.ElementType;
import dev.tensite.Tensor;
import dev.tensite.core.trace.HostFunction;
import dev.tensite.core.trace.Term;
import dev.tensite.formats.onnx.graph.Call;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;

/** Finds the distinct elements or slices of a tensor. The two zeros are one value, and so are all NaNs. */
final class Distinct {
    /** A boxed position, and its entries in the sort's buffer and in the results. */
    private static final int BYTES_PER_SLICE = 80;

    private Distinct() {}

    static List<Term> apply(Call call) {
        boolean alongAxis = call.attributes().has("axis");
        Term x = alongAxis ? call.input(0) : call.input(0).reshape(call.input(0).size());
        int axis = call.axis(0, x);
        boolean sorted = call.attributes().flag("sorted", true);
        Term slices = Axes.merge(x.moveAxis(axis, 0), 1, x.rank());
        List<Term> outputs = new ArrayList<>(
                call.trace().host(List.of(slices), (host, arguments) -> search(host, arguments.getFirst(), sorted)));
        outputs.addFirst(x.gather(axis, outputs.getFirst()));
        return outputs;
    }

    /** Where each distinct row first occurs, which distinct row each row is, and how often each occurs. */
    private static List<Tensor> search(HostFunction.Host host, Tensor matrix, boolean sorted) {
        int rows = matrix.type().extent(0);
        int width = matrix.type().extent(1);
        host.checkMemory(3 * matrix.type().size() * Long.BYTES + (long) rows * BYTES_PER_SLICE);
        long[] keys = sortKeys(matrix);
        Comparator<Integer> byValue =
                (a, b) -> Arrays.compare(keys, a * width, (a + 1) * width, keys, b * width, (b + 1) * width);
        NavigableMap<Integer, Integer> counts = new TreeMap<>(byValue);
        for (int row = 0; row < rows; row++) {
            checkpoint(host, row);
            counts.merge(row, 1, Integer::sum);
        }
        long[] firsts = counts.keySet().stream().mapToLong(row -> row).toArray();
        if (!sorted) {
            Arrays.sort(firsts);
        }
        long[] inverse = new long[rows];
        long[] occurrences = new long[firsts.length];
        for (int distinct = 0; distinct < firsts.length; distinct++) {
            inverse[(int) firsts[distinct]] = distinct;
        }
        for (int row = 0; row < rows; row++) {
            checkpoint(host, row);
            inverse[row] = inverse[Objects.requireNonNull(counts.floorKey(row))];
            occurrences[(int) inverse[row]]++;
        }
        return List.of(Tensor.of(firsts), Tensor.of(inverse), Tensor.of(occurrences));
    }

    private static void checkpoint(HostFunction.Host host, int row) {
        if (row % 1024 == 0) {
            host.checkpoint();
        }
    }

    /** Signed integers that are ordered as the elements are. */
    private static long[] sortKeys(Tensor tensor) {
        if (tensor.elementType().isFloat()) {
            return Arrays.stream(tensor.cast(ElementType.FLOAT64).toDoubleArray())
                    .mapToLong(value -> Double.doubleToLongBits(value + 0.0))
                    .map(bits -> bits < 0 ? bits ^ Long.MAX_VALUE : bits)
                    .toArray();
        }
        long flip = tensor.elementType().isUnsigned() ? Long.MIN_VALUE : 0;
        return Arrays.stream(tensor.cast(ElementType.INT64).toLongArray())
                .map(value -> value ^ flip)
                .toArray();
    }
}
