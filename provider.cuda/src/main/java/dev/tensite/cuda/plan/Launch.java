package dev.tensite.cuda.plan;

import dev.tensite.program.Node;
import java.util.List;
import java.util.Optional;

/**
 * One run of a kernel.
 *
 * @param threads the size of a block, which has one axis
 * @param node the node that it computes, unless it only moves an output into place
 */
public record Launch(Kernel kernel, Grid grid, int threads, List<Argument> arguments, Optional<Node> node) {}
