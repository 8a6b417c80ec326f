package dev.tensite.cuda.kernel.call;

import dev.tensite.core.graph.Shapes;
import dev.tensite.program.Ints;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** Reduces the ranks that kernels see. */
public final class Axes {
    private Axes() {}

    /**
     * Replaces a range of axes, on which all tensors have the same extents, by as few as walk them all in the same order.
     *
     * @param least axes of extent 1 are put in front until there are so many. Otherwise a batch of one would merge
     *     further than a batch of two, and need another kernel.
     */
    public static List<Placed> merge(List<Placed> tensors, int from, int to, int least) {
        Placed first = tensors.getFirst();
        Deque<Integer> extents = new ArrayDeque<>();
        Deque<Integer> innermost = new ArrayDeque<>();
        for (int axis = to - 1; axis >= from; axis--) {
            if (first.extent(axis) == 1) {
                continue;
            }
            if (!extents.isEmpty() && continues(tensors, axis, innermost.getFirst(), extents.getFirst())) {
                extents.addFirst(extents.removeFirst() * first.extent(axis));
            } else {
                extents.addFirst(first.extent(axis));
                innermost.addFirst(axis);
            }
        }
        int[] merged = extents.stream().mapToInt(Integer::intValue).toArray();
        int[] ones = Ints.repeat(1, Math.max(0, least - merged.length)).toArray();
        List<Placed> result = new ArrayList<>();
        for (Placed tensor : tensors) {
            int[] strides = innermost.stream().mapToInt(tensor::stride).toArray();
            result.add(tensor.with(
                            Shapes.splice(tensor.shape(), from, to, merged),
                            Shapes.splice(tensor.strides(), from, to, strides))
                    .repeated(from, ones));
        }
        return result;
    }

    private static boolean continues(List<Placed> tensors, int axis, int inner, int innerExtent) {
        return tensors.stream().allMatch(tensor -> tensor.stride(axis) == (long) tensor.stride(inner) * innerExtent);
    }
}
