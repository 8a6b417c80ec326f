package dev.tensite.cuda.lowering;

import dev.tensite.core.graph.Shapes;
import dev.tensite.cuda.kernel.call.Placed;
import dev.tensite.program.Ints;
import dev.tensite.program.Window;
import java.util.Arrays;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Windows over fewer axes. */
final class Windows {
    /** The window of a matrix product. */
    static final Window NONE = new Window(Ints.of(), Ints.of(), Ints.of(), Ints.of(), Ints.of());

    private Windows() {}

    /** The window without its first axes. */
    static Window from(int axis, Window window) {
        UnaryOperator<Ints> rest = values -> Ints.of(Shapes.splice(values.toArray(), 0, axis));
        return new Window(
                rest.apply(window.size()),
                rest.apply(window.strides()),
                rest.apply(window.dilations()),
                rest.apply(window.padBefore()),
                rest.apply(window.padAfter()));
    }

    /** The axes along which a result is not simply the element at its own position. */
    static int[] slidingAxes(Window window) {
        return IntStream.range(0, window.size().size())
                .filter(axis -> window.size().get(axis) > 1 || window.strides().get(axis) > 1 || isPadded(window, axis))
                .toArray();
    }

    /** Whether the window has one position, which holds exactly the elements along its sliding axes. */
    static boolean isGlobal(Window window, Placed source) {
        return Arrays.stream(slidingAxes(window))
                .allMatch(axis -> window.size().get(axis) == source.extent(axis) && !isPadded(window, axis));
    }

    private static boolean isPadded(Window window, int axis) {
        return window.padBefore().get(axis) > 0 || window.padAfter().get(axis) > 0;
    }
}
