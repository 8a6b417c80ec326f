package dev.tensite.spark;

import dev.tensite.Port;
import dev.tensite.Tensor;
import dev.tensite.TensorMemory;
import dev.tensite.TensorType;
import java.io.Serializable;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * How rows become calls.
 *
 * @param rows the most rows in a call
 * @param fixed whether the model takes no fewer, so that a short batch is filled with copies of its last row
 * @param hasAxis whether tensors have a first axis that counts rows
 */
record Batching(int rows, boolean fixed, boolean hasAxis) implements Serializable {
    static final Batching NO_AXIS = new Batching(1, false, false);

    static Batching of(List<Port> inputs, int preferredRows) {
        int[] extents = inputs.stream()
                .flatMap(port -> port.dimensions().stream())
                .flatMapToInt(dimensions -> dimensions.getFirst().extent().stream())
                .distinct()
                .toArray();
        return switch (extents.length) {
            case 0 -> new Batching(preferredRows, false, true);
            case 1 -> new Batching(extents[0], true, true);
            default -> throw Signature.noBatchAxis("the first extents of the inputs " + inputs + " differ");
        };
    }

    /** Joins the cells of one input, which have one type. */
    Tensor stack(List<Tensor> cells) {
        Tensor first = cells.getFirst();
        if (!hasAxis) {
            return first;
        }
        int count = fixed ? rows : cells.size();
        int[] shape = IntStream.concat(IntStream.of(count), IntStream.of(first.shape()))
                .toArray();
        TensorType type = TensorType.of(first.elementType(), shape);
        MemorySegment elements = TensorMemory.allocate(type);
        long cellBytes = first.type().byteSize();
        for (int row = 0; row < count; row++) {
            cells.get(Math.min(row, cells.size() - 1)).copyTo(elements.asSlice(row * cellBytes, cellBytes));
        }
        return TensorMemory.adopt(type, elements);
    }

    /** Cuts an output of a call on so many rows into their cells. */
    List<Tensor> split(String name, Tensor output, int count) {
        if (!hasAxis) {
            return List.of(output);
        }
        int sent = fixed ? rows : count;
        if (output.rank() == 0 || output.type().extent(0) != sent) {
            throw Signature.noBatchAxis("output \"" + name + "\" is " + output.type() + " for " + sent + " rows");
        }
        TensorType cell = TensorType.of(output.elementType(), Arrays.copyOfRange(output.shape(), 1, output.rank()));
        MemorySegment elements = TensorMemory.view(output);
        return IntStream.range(0, count)
                .mapToObj(row -> Tensor.copyOf(cell, elements.asSlice(row * cell.byteSize(), cell.byteSize())))
                .toList();
    }
}
