package dev.tensite.cuda.kernel;

import dev.tensite.ElementType;
import dev.tensite.cuda.kernel.call.Arguments;
import dev.tensite.cuda.kernel.call.Call;
import dev.tensite.cuda.kernel.call.Epilogue;
import dev.tensite.cuda.kernel.call.Operand;
import dev.tensite.cuda.kernel.call.Placed;
import dev.tensite.cuda.kernel.call.Routine;
import dev.tensite.cuda.kernel.call.Space;
import dev.tensite.cuda.kernel.call.WindowAxis;
import dev.tensite.cuda.kernel.scalar.Elements;
import dev.tensite.cuda.kernel.scalar.Folds;
import dev.tensite.cuda.ptx.Code;
import dev.tensite.cuda.ptx.Val;
import dev.tensite.program.Fold;
import dev.tensite.program.Ints;
import dev.tensite.program.Window;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * One thread per result, which folds a window over some depth. Without weights that is pooling. With them it is a direct
 * convolution, as suits depthwise layers, and with no window a plain matrix product, for what the tiled kernel leaves.
 * With neither, it adds up the parts of a product.
 *
 * @param outerRank the axes before the depth
 * @param sizes the window's size along each spatial axis, or 0 where it is a parameter
 */
public record SlidingKernel(
        ElementType type, Fold fold, boolean weighted, int outerRank, Ints sizes, Epilogue.Form epilogue)
        implements Routine {
    private static final int MAX_UNROLLED_SIZE = 7;

    /** Folds {@code [outer..., depth, spatial...]} into {@code [outer..., positions...]}. */
    public static Call pooling(Fold fold, Placed data, Window window, Epilogue epilogue) {
        return call(fold, data, Optional.empty(), window, epilogue);
    }

    /** The same with a sum over weights {@code [outer..., depth, window...]}. */
    public static Call weighted(Placed data, Placed weights, Window window, Epilogue epilogue) {
        return call(Fold.SUM, data, Optional.of(weights), window, epilogue);
    }

    private static Call call(Fold fold, Placed data, Optional<Placed> weights, Window window, Epilogue epilogue) {
        int spatial = window.size().size();
        int outer = data.rank() - 1 - spatial;
        Arguments arguments = new Arguments()
                .space("results", epilogue.target().shape())
                .integer("depth", data.extent(outer))
                .operand("data", data);
        weights.ifPresent(tensor -> arguments.operand("weights", tensor));
        WindowAxis.bind(arguments, window, data);
        boolean unrolled = data.type() == ElementType.FLOAT32
                && spatial <= 2
                && Arrays.stream(window.size().toArray()).allMatch(size -> size <= MAX_UNROLLED_SIZE);
        Ints sizes = unrolled ? window.size() : Ints.repeat(0, spatial);
        Routine routine =
                new SlidingKernel(data.type(), fold, weights.isPresent(), outer, sizes, epilogue.bind(arguments));
        return new Call(routine, Routine.gridFor(epilogue.target().size()), arguments);
    }

    @Override
    public String name() {
        if (sizes.size() == 0) {
            return weighted ? "direct_product" : "add_parts";
        }
        return weighted ? "direct_conv" : "pool";
    }

    /** Where a thread is in its window. */
    private record Tap(Operand data, Operand weights, Val inside) {}

    @Override
    public void write(Code code) {
        Space results = new Space(code, "results", outerRank + sizes.size());
        Val item = Routine.item(code, results.size());
        Val active = item.below(results.size());
        List<Val> coordinates = results.coordinates(item);
        List<Val> outer = coordinates.subList(0, outerRank);
        List<Val> positions = coordinates.subList(outerRank, coordinates.size());
        Epilogue.Pending result = epilogue.start(coordinates, active);
        Operand data = Operand.of(code, "data", type).at(outer);
        Operand weights = weighted ? Operand.of(code, "weights", type).at(outer) : data;
        Val total = code.variable(Folds.identity(code, fold, type));
        code.loop(code.integer("depth"), depth -> {
            Tap first = new Tap(data.along(outerRank, depth), weights.along(outerRank, depth), active);
            walk(0, first, positions, total);
        });
        result.finish(total);
    }

    private void walk(int axis, Tap tap, List<Val> positions, Val total) {
        Code code = total.code();
        if (axis == sizes.size()) {
            // Padding is a zero that still meets its weight, so an infinite weight gives NaN as it should.
            Val element = tap.data().widenedIf(tap.inside());
            total.set(
                    weighted
                            ? element.mulAdd(
                                    Elements.widen(type, tap.weights().memory().load()), total)
                            : tap.inside().select(Folds.apply(fold, total, element), total));
            return;
        }
        WindowAxis window = new WindowAxis(code, axis);
        Val origin = window.origin(positions.get(axis));
        Consumer<Val> step = index -> {
            Val position = window.position(origin, index);
            Tap next = new Tap(
                    tap.data().along(outerRank + 1 + axis, position),
                    tap.weights().along(outerRank + 1 + axis, index),
                    tap.inside().and(window.contains(position)));
            walk(axis + 1, next, positions, total);
        };
        if (sizes.get(axis) == 0) {
            code.loop(window.size(), step);
        } else {
            IntStream.range(0, sizes.get(axis)).mapToObj(code::number).forEach(step);
        }
    }
}
