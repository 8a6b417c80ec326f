package dev.tensite.formats.onnx.graph;

import dev.tensite.program.Ints;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * A node with its names resolved to slots.
 *
 * @param inputs {@link #NONE} for each omitted input
 * @param outputs {@link #NONE} for each output that nothing reads
 * @param captures what the node's subgraphs read from outside
 */
record Step(
        Operator operator, int opset, String label, Ints inputs, Ints outputs, Ints captures, Attributes attributes) {
    static final int NONE = -1;

    /** Every slot that must be filled before this step. */
    int[] reads() {
        return IntStream.concat(Arrays.stream(inputs.toArray()), Arrays.stream(captures.toArray()))
                .filter(slot -> slot != NONE)
                .toArray();
    }

    Step withOutputs(Ints used) {
        return new Step(operator, opset, label, inputs, used, captures, attributes);
    }
}
