package dev.tensite.cuda.kernel.line;

import dev.tensite.cuda.kernel.call.Arguments;
import dev.tensite.cuda.kernel.call.Axes;
import dev.tensite.cuda.kernel.call.Placed;
import java.util.List;
import java.util.stream.Stream;

/**
 * Tensors as lines: their first axes choose a line, and the others run along it.
 *
 * @param rank the axes that choose a line
 */
record Lines(int rank, List<Placed> tensors) {
    /** What precedes an axis and what follows it. */
    private static final int LEAST_RANK = 2;

    /** The lines along an axis, on which alone the extents may differ. */
    static Lines along(int axis, Placed... tensors) {
        return of(
                tensors[0].rank() - 1,
                Stream.of(tensors).map(tensor -> tensor.withLast(axis)).toList());
    }

    static Lines of(int rank, List<Placed> tensors) {
        List<Placed> merged = Axes.merge(tensors, 0, rank, LEAST_RANK);
        return new Lines(rank + merged.getFirst().rank() - tensors.getFirst().rank(), merged);
    }

    Placed source() {
        return tensors.getFirst();
    }

    int count() {
        return source().size(0, rank);
    }

    int length() {
        return source().size(rank, source().rank());
    }

    /** The first tensor is "in" and the last "out". */
    Arguments arguments() {
        return new Arguments()
                .space("lines", source(), 0, rank)
                .integer("length", length())
                .operand("in", source())
                .operand("out", tensors.getLast());
    }
}
