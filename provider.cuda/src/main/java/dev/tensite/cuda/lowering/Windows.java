package dev.tensite.cuda.lowering;

import dev.tensite.program.Ints;
import dev.tensite.program.Window;
import java.util.function.BiFunction;

/** Changes the axes of a window. */
final class Windows {
    /** The window of a matrix product. */
    static final Window NONE = new Window(Ints.of(), Ints.of(), Ints.of(), Ints.of(), Ints.of());

    private Windows() {}

    /** Changes each list alike, given the value that it has on an axis along which nothing slides. */
    static Window map(Window window, BiFunction<int[], Integer, int[]> change) {
        BiFunction<Ints, Integer, Ints> changed = (values, neutral) -> Ints.of(change.apply(values.toArray(), neutral));
        return new Window(
                changed.apply(window.size(), 1),
                changed.apply(window.strides(), 1),
                changed.apply(window.dilations(), 1),
                changed.apply(window.padBefore(), 0),
                changed.apply(window.padAfter(), 0));
    }
}
