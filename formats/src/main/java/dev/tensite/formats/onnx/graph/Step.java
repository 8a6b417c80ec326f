package dev.tensite.formats.onnx.graph;

import dev.tensite.program.Ints;
import java.util.Arrays;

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
        int[] slots = new int[inputs.size() + captures.size()];
        int count = 0;
        for (int slot : inputs.toArray()) {
            if (slot != NONE) {
                slots[count++] = slot;
            }
        }
        System.arraycopy(captures.toArray(), 0, slots, count, captures.size());
        return Arrays.copyOf(slots, count + captures.size());
    }

    Step withOutputs(Ints used) {
        return new Step(operator, opset, label, inputs, used, captures, attributes);
    }
}
