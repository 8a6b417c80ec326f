package dev.tensite.itest.differential;

import static dev.tensite.ElementType.BOOL;
import static dev.tensite.ElementType.INT32;
import static dev.tensite.ElementType.INT64;

import dev.tensite.Tensor;
import dev.tensite.core.graph.Shapes;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Random operators that move, select or search elements. */
final class MovementRecipes {
    static final List<Consumer<RandomGraph>> ALL = List.of(
            MovementRecipes::transpose,
            MovementRecipes::reshape,
            MovementRecipes::slice,
            MovementRecipes::concat,
            MovementRecipes::split,
            MovementRecipes::repeat,
            MovementRecipes::pad,
            MovementRecipes::gather,
            MovementRecipes::byElements,
            MovementRecipes::byCoordinates,
            MovementRecipes::search,
            MovementRecipes::alongAxis,
            MovementRecipes::blocks);

    private MovementRecipes() {}

    private static void transpose(RandomGraph g) {
        Known x = g.pick(value -> value.rank() > 1);
        g.node("Transpose", x).maybe(1, "perm", g.dice.permutation(x.rank())).add();
    }

    private static void reshape(RandomGraph g) {
        Known x = g.any(1, 5);
        int axis = g.dice.between(0, x.rank() - 1);
        switch (g.dice.between(0, 4)) {
            case 0 ->
                g.node("Flatten", x)
                        .maybe(1, "axis", g.dice.between(-x.rank(), x.rank()))
                        .add();
            case 1 ->
                g.node("Unsqueeze", x)
                        .listed(13, "axes", g.dice.axis(x.rank() + 1))
                        .add();
            case 2 -> g.apply("Squeeze", x);
            case 3 -> g.apply("Reshape", x, g.list(Shapes.splice(new int[axis], axis, axis, -1, g.dice.between(1, 3))));
            default -> {
                Known last = g.apply("Gather", g.apply("Shape", x), g.list(axis));
                g.apply(
                        "Reshape",
                        x,
                        g.node("Concat", g.list(-1), last).with("axis", 0).add());
            }
        }
    }

    private static void slice(RandomGraph g) {
        Known x = g.any(1, 5);
        int[] axes = g.dice.axes(x.rank());
        int[] steps = Arrays.stream(axes)
                .map(_ -> g.opset < 10 ? 1 : g.dice.oneOf(1, 1, 2, 3, -1, -2))
                .toArray();
        int[] starts = Arrays.stream(axes)
                .map(axis -> g.dice.between(-x.extent(axis), x.extent(axis) - 1))
                .toArray();
        int[] ends = Arrays.stream(steps)
                .map(step -> g.dice.chance(0.7) ? 1000 * step : g.dice.between(-5, 5))
                .toArray();
        RandomGraph.Draft node = g.node("Slice", x)
                .listed(10, "starts", starts)
                .listed(10, "ends", ends)
                .listed(10, "axes", axes);
        (g.opset < 10 ? node : node.listed(10, "steps", steps)).add();
    }

    private static int[] resized(Known x, int axis, int extent) {
        int[] shape = x.shape();
        shape[Shapes.axis(axis, x.rank())] = extent;
        return shape;
    }

    private static void concat(RandomGraph g) {
        Known x = g.pick(value -> value.rank() > 0);
        int axis = g.dice.axis(x.rank());
        Known other = g.weight(x, resized(x, axis, g.dice.between(0, 4)));
        (g.dice.chance(0.5) ? g.node("Concat", x, other) : g.node("Concat", other, x, x))
                .with("axis", axis)
                .add();
    }

    private static void split(RandomGraph g) {
        Known x = g.any(1, 5);
        int axis = g.dice.axis(x.rank());
        int first = g.dice.between(0, x.extent(axis));
        RandomGraph.Draft node = g.node("Split", x).with("axis", axis);
        if (g.dice.chance(0.6)) {
            node.listed(13, "split", first, x.extent(axis) - first).add(2);
        } else {
            (g.opset < 18 ? node : node.with("num_outputs", 3)).add(3);
        }
    }

    private static void repeat(RandomGraph g) {
        Known x = g.any(1, 4);
        if (g.dice.chance(0.5)) {
            g.apply("Tile", x, g.list(g.dice.several(x.rank(), 1, 2)));
        } else {
            int[] shape = Arrays.stream(x.shape())
                    .map(extent -> extent == 1 ? g.dice.extent() : 1)
                    .toArray();
            g.apply("Expand", x, g.list(g.dice.within(Shapes.splice(shape, 0, 0, 2))));
        }
    }

    private static void pad(RandomGraph g) {
        Known x = g.any(1, 4);
        String mode = g.dice.oneOf("constant", "constant", "edge", "reflect", g.opset < 19 ? "edge" : "wrap");
        int[] pads = IntStream.range(0, 2 * x.rank())
                .map(i -> x.extent(i % x.rank()))
                .map(extent -> mode.equals("constant")
                        ? g.dice.between(extent > 2 ? -1 : 0, 2)
                        : g.dice.between(0, Math.min(extent - 1, 3)))
                .toArray();
        RandomGraph.Draft node = g.opset < 11
                ? g.node("Pad", x).with("pads", pads).maybe(1, "value", 2f)
                : g.node("Pad", x, g.list(pads), g.dice.chance(0.5) ? g.scalar(x, 1) : null);
        node.with("mode", mode).add();
    }

    private static Known indices(RandomGraph g, int extent, int... shape) {
        return g.fresh(g.dice.oneOf(INT64, INT32), -extent, extent - 1, shape);
    }

    private static void gather(RandomGraph g) {
        Known x = g.any(1, 4);
        int axis = g.dice.axis(x.rank());
        g.node("Gather", x, indices(g, x.extent(axis), g.dice.shape(g.dice.between(0, 2))))
                .with("axis", axis)
                .add();
    }

    private static void byElements(RandomGraph g) {
        Known x = g.any(1, 4);
        int axis = g.dice.axis(x.rank());
        int[] shape = Arrays.stream(x.shape())
                .map(extent -> g.dice.between(1, extent))
                .toArray();
        Known indices = indices(g, x.extent(axis), shape);
        if (g.dice.chance(0.5)) {
            g.node("GatherElements", x, indices).with("axis", axis).add();
        } else {
            g.node("ScatterElements", x, indices, g.weight(x, shape))
                    .with("axis", axis)
                    .maybe(18, "reduction", reduction(g))
                    .add();
        }
    }

    private static String reduction(RandomGraph g) {
        return g.dice.oneOf("add", "mul", "max", "min");
    }

    private static void byCoordinates(RandomGraph g) {
        Known x = g.any(2, 4);
        int batch = g.opset < 12 ? 0 : g.dice.flag();
        int depth = g.dice.between(1, x.rank() - batch);
        int bound = Arrays.stream(x.shape()).skip(batch).limit(depth).min().orElseThrow();
        int count = batch == 1 ? x.extent(0) : g.dice.between(1, 4);
        Known indices = g.fresh(INT64, -bound, bound - 1, count, depth);
        if (batch == 1) {
            g.node("GatherND", x, indices).with("batch_dims", 1).add();
        } else if (g.dice.chance(0.5)) {
            g.apply("GatherND", x, indices);
        } else {
            Known updates = g.weight(x, Shapes.splice(x.shape(), 0, depth, count));
            g.node("ScatterND", x, indices, updates)
                    .maybe(18, "reduction", reduction(g))
                    .add();
        }
    }

    private static void search(RandomGraph g) {
        Known x = g.exact(1, 4);
        int axis = g.dice.axis(x.rank());
        switch (g.dice.between(0, 3)) {
            case 0 -> g.apply("NonZero", x);
            case 1 ->
                g.node("Compress", x, g.fresh(BOOL, 0, 1, x.extent(axis)))
                        .maybe(1, "axis", axis)
                        .add();
            case 2 ->
                g.node("Unique", x)
                        .maybe(1, "axis", axis)
                        .maybe(1, "sorted", g.dice.flag())
                        .add(4);
            default -> {
                int count = g.dice.between(1, x.extent(axis));
                RandomGraph.Draft node =
                        g.opset < 10 ? g.node("TopK", x).with("k", count) : g.node("TopK", x, g.list(count));
                node.with("axis", axis).maybe(11, "largest", g.dice.flag()).add(2);
            }
        }
    }

    private static void alongAxis(RandomGraph g) {
        Known x = g.any(1, 4);
        Known axis = g.given(Tensor.scalar((long) g.dice.axis(x.rank())), 0.2);
        switch (g.dice.between(0, 2)) {
            case 0 ->
                g.node("CumSum", x, axis)
                        .maybe(1, "exclusive", g.dice.flag())
                        .maybe(1, "reverse", g.dice.flag())
                        .add();
            case 1 ->
                g.node("Trilu", x, g.dice.chance(0.7) ? axis : null)
                        .maybe(1, "upper", g.dice.flag())
                        .add();
            default -> {
                Known classes = g.fresh(INT64, g.opset < 11 ? 0 : -5, 5, g.dice.shape(2));
                g.node("OneHot", classes, g.list(4), g.weight(x, 2))
                        .maybe(1, "axis", g.dice.axis(3))
                        .add();
            }
        }
    }

    private static void blocks(RandomGraph g) {
        Known x = g.real(4, 4);
        Known even = g.apply("Tile", x, g.list(1, 1, 1 + x.extent(2) % 2, 1 + x.extent(3) % 2));
        Known deep = g.node("SpaceToDepth", even).with("blocksize", 2).add();
        g.node("DepthToSpace", deep)
                .with("blocksize", 2)
                .maybe(11, "mode", "CRD")
                .add();
    }
}
