package dev.tensite.formats.onnx.graph;

import dev.tensite.Port;
import dev.tensite.program.Ints;
import java.util.List;

/**
 * A compiled graph: the model's own, a branch or a loop body. All graphs of a model share one numbering of slots.
 *
 * @param captures the slots of enclosing graphs that this one reads, weights left out
 */
record Graph(
        List<Port> inputPorts, List<Port> outputPorts, Ints inputs, Ints outputs, Ints captures, List<Step> steps) {}
