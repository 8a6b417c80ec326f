package dev.tensite.itest.differential;

import static dev.tensite.ElementType.FLOAT32;
import static dev.tensite.ElementType.INT32;
import static dev.tensite.ElementType.INT8;
import static dev.tensite.ElementType.UINT8;

import dev.tensite.ElementType;
import dev.tensite.core.graph.Shapes;
import dev.tensite.formats.onnx.testing.Tensors;
import dev.tensite.program.Ints;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Random layers of networks. They keep clear of the corners where ONNX Runtime departs from the specification. */
final class LayerRecipes {
    static final List<Consumer<RandomGraph>> ALL = List.of(
            LayerRecipes::convolution,
            LayerRecipes::transposedConvolution,
            LayerRecipes::pooling,
            LayerRecipes::resize,
            LayerRecipes::gridSample,
            LayerRecipes::channelNorm,
            LayerRecipes::rowNorm,
            LayerRecipes::recurrent,
            LayerRecipes::quantise,
            LayerRecipes::integerProduct,
            LayerRecipes::einsum,
            LayerRecipes::attention,
            LayerRecipes::vendor);

    /** The opset of an attribute that does not apply. */
    private static final int NEVER = Integer.MAX_VALUE;

    private LayerRecipes() {}

    private static Known single(RandomGraph g, int lowRank, int highRank) {
        Known x = g.real(lowRank, highRank);
        g.require(x.type() == FLOAT32);
        return x;
    }

    private static int groups(RandomGraph g, Known x) {
        int groups = g.dice.oneOf(1, 1, 2, x.extent(1));
        return x.extent(1) % groups == 0 ? groups : 1;
    }

    /** Pads by a rule or by counts below the window's size. */
    private static RandomGraph.Draft padded(
            RandomGraph g, RandomGraph.Draft node, int[] window, int dilationsSince, int ceilingSince) {
        node.maybe(1, "strides", g.dice.several(window.length, 1, 2));
        if (g.dice.chance(0.25)) {
            return node.with("auto_pad", g.dice.oneOf("SAME_UPPER", "SAME_LOWER", "VALID"));
        }
        int[] pads = IntStream.range(0, 2 * window.length)
                .map(i -> g.dice.between(0, window[i % window.length] - 1))
                .toArray();
        return node.maybe(1, "pads", pads)
                .maybe(dilationsSince, "dilations", g.dice.several(window.length, 1, 2))
                .maybe(ceilingSince, "ceil_mode", g.dice.flag());
    }

    static Known convolution(RandomGraph g) {
        Known x = g.dice.chance(0.7) ? g.real(4, 4) : g.real(3, 5);
        int groups = groups(g, x);
        int filters = groups * (groups > 2 ? g.dice.between(1, 2) : g.dice.extent());
        int[] window = g.dice.several(x.rank() - 2, 1, 3);
        Known weights = g.weight(x, Shapes.splice(window, 0, 0, filters, x.extent(1) / groups));
        Known bias = g.dice.chance(0.6) ? g.weight(x, filters) : null;
        return padded(g, g.node("Conv", x, weights, bias).with("group", groups), window, 1, NEVER)
                .add();
    }

    private static void transposedConvolution(RandomGraph g) {
        Known x = g.real(3, 5);
        int groups = groups(g, x);
        int filters = g.dice.between(1, 4);
        int[] window = g.dice.several(x.rank() - 2, 2, 3);
        Known weights = g.weight(x, Shapes.splice(window, 0, 0, x.extent(1), filters));
        Known bias = g.dice.chance(0.6) ? g.weight(x, filters * groups) : null;
        RandomGraph.Draft node =
                padded(g, g.node("ConvTranspose", x, weights, bias).with("group", groups), window, 1, NEVER);
        if (g.dice.chance(0.3)) {
            node.with("strides", Ints.repeat(2, window.length).toArray())
                    .with("output_padding", g.dice.several(window.length, 0, 1));
        }
        node.add();
    }

    private static void pooling(RandomGraph g) {
        Known x = g.real(3, 5);
        if (g.dice.chance(0.2)) {
            g.apply(g.dice.oneOf("GlobalAveragePool", "GlobalMaxPool", "GlobalLpPool"), x);
            return;
        }
        // A window fits even when dilated, since ONNX Runtime rounds a negative count of positions towards zero.
        int[] window = Arrays.stream(x.shape())
                .skip(2)
                .map(extent -> g.dice.between(1, Math.min((extent + 1) / 2, 3)))
                .toArray();
        RandomGraph.Draft node = switch (g.dice.between(0, 2)) {
            case 0 -> padded(g, g.node("MaxPool", x), window, 10, 10);
            case 1 -> {
                // ONNX Runtime miscounts padding at the end: with ceil_mode, and always from opset 19.
                int counted = g.opset < 19 ? g.dice.flag() : 0;
                yield padded(g, g.node("AveragePool", x), window, 19, counted == 1 ? NEVER : 10)
                        .maybe(7, "count_include_pad", counted);
            }
            default -> padded(g, g.node("LpPool", x), window, 18, 18).maybe(1, "p", g.dice.between(1, 3));
        };
        node.with("kernel_shape", window).add();
    }

    private static void resize(RandomGraph g) {
        Known x = single(g, 4, 4);
        Known scales =
                g.given(Tensors.floats(1, 1, g.dice.oneOf(0.5, 1.5, 2.0, 4.0), g.dice.oneOf(0.75, 1.0, 2.0)), 0.2);
        if (g.opset < 11) {
            g.node(g.opset < 10 ? "Upsample" : "Resize", x, scales)
                    .with("mode", g.dice.oneOf("nearest", "linear"))
                    .add();
            return;
        }
        Known none = g.opset < 13 ? g.given(Tensors.floats(), 0) : null;
        int[] sizes = {x.extent(0), x.extent(1), g.dice.between(1, 8), g.dice.between(1, 8)};
        String mode = g.dice.oneOf("nearest", "linear", "cubic");
        // Sizes put the nearest source a rounding error away from a tie between two neighbours.
        boolean scaled = mode.equals("nearest") || g.dice.chance(0.5);
        RandomGraph.Draft node =
                scaled ? g.node("Resize", x, none, scales) : g.node("Resize", x, none, none, g.list(sizes));
        // With scales below 1, ONNX Runtime aligns corners to the rounded length and ONNX's cases to the unrounded one.
        node.with("mode", mode)
                .maybe(
                        11,
                        "coordinate_transformation_mode",
                        g.dice.oneOf("asymmetric", "pytorch_half_pixel", scaled ? "half_pixel" : "align_corners"))
                .maybe(11, "nearest_mode", g.dice.oneOf("floor", "ceil", "round_prefer_ceil"))
                .maybe(11, "exclude_outside", mode.equals("cubic") ? 1 : 0)
                .add();
    }

    private static void gridSample(RandomGraph g) {
        Known x = single(g, 4, 4);
        Known grid = g.fresh(FLOAT32, -1.5, 1.5, x.extent(0), g.dice.between(1, 4), g.dice.between(1, 4), 2);
        String prefix = g.opset < 20 ? "bi" : "";
        g.node("GridSample", x, grid)
                .maybe(1, "mode", g.dice.oneOf("nearest", prefix + "linear"))
                .maybe(1, "padding_mode", g.dice.oneOf("border", "reflection"))
                .maybe(1, "align_corners", g.dice.flag())
                .add();
    }

    static Known batchNorm(RandomGraph g, Known x) {
        int channels = x.extent(1);
        Known variance = g.fresh(x.type(), 0.5, 2, channels);
        return g.node(
                        "BatchNormalization",
                        x,
                        g.weight(x, channels),
                        g.weight(x, channels),
                        g.weight(x, channels),
                        variance)
                .maybe(1, "epsilon", 0.01f)
                .add();
    }

    private static void channelNorm(RandomGraph g) {
        Known x = g.exact(3, 5);
        int channels = x.extent(1);
        switch (g.dice.between(0, 3)) {
            case 0 -> batchNorm(g, x);
            case 1 ->
                g.node("InstanceNormalization", x, g.weight(x, channels), g.weight(x, channels))
                        .with("epsilon", 0.01f)
                        .add();
            case 2 ->
                g.node("LRN", x)
                        .with("size", g.dice.oneOf(1, 3, 5))
                        .maybe(1, "alpha", 0.5f)
                        .add();
            default ->
                g.node("GroupNormalization", x, g.weight(x, channels), g.weight(x, channels))
                        .with("num_groups", g.opset < 21 ? channels : groups(g, x))
                        .with("epsilon", 0.01f)
                        .add();
        }
    }

    private static void rowNorm(RandomGraph g) {
        Known x = g.exact(1, 4);
        int axis = g.dice.axis(x.rank());
        int[] row = Shapes.splice(x.shape(), 0, Shapes.axis(axis, x.rank()));
        // Before opset 17 ONNX Runtime has a LayerNormalization of its own.
        g.require(g.opset >= 17);
        RandomGraph.Draft node = switch (g.dice.between(0, 2)) {
            case 0 -> g.node("LpNormalization", x).maybe(1, "p", 1);
            case 1 -> g.node("RMSNormalization", x, g.weight(x, row)).with("epsilon", 0.01f);
            default ->
                g.node("LayerNormalization", x, g.weight(x, row), g.dice.chance(0.7) ? g.weight(x, row) : null)
                        .with("epsilon", 0.01f);
        };
        node.with("axis", axis).add();
    }

    private static void recurrent(RandomGraph g) {
        Known x = single(g, 3, 3);
        // Random weights make long sequences chaotic.
        g.require(x.extent(0) <= 5);
        String operator = g.dice.oneOf("RNN", "GRU", "LSTM");
        String direction = g.dice.oneOf("forward", "reverse", "bidirectional");
        int ways = direction.equals("bidirectional") ? 2 : 1;
        int hidden = g.dice.between(1, 5);
        int gates = hidden * Map.of("RNN", 1, "GRU", 3, "LSTM", 4).get(operator);
        Known bias = g.dice.chance(0.7) ? g.weight(x, ways, 2 * gates) : null;
        Known lengths = g.dice.chance(0.4) ? g.fresh(INT32, 1, x.extent(0), x.extent(1)) : null;
        Known state = g.dice.chance(0.5) ? g.weight(x, ways, x.extent(1), hidden) : null;
        g.node(
                        operator,
                        x,
                        g.weight(x, ways, gates, x.extent(2)),
                        g.weight(x, ways, gates, hidden),
                        bias,
                        lengths,
                        state)
                .with("hidden_size", hidden)
                .with("direction", direction)
                .maybe(1, "clip", 2f)
                .maybe(operator.equals("GRU") ? 3 : NEVER, "linear_before_reset", 1)
                .add(operator.equals("LSTM") ? 3 : 2);
    }

    private static void quantise(RandomGraph g) {
        Known x = g.exact(1, 4);
        int axis = g.dice.axis(x.rank());
        // From float16, ONNX Runtime does not round ties to even.
        g.require(x.type() == FLOAT32);
        int[] shape = g.opset >= 13 && g.dice.chance(0.5) ? new int[] {x.extent(axis)} : new int[0];
        Known scale = g.fresh(x.type(), 0.5, 0.5, shape);
        Known zero = g.fresh(g.dice.oneOf(INT8, UINT8), -100, 120, shape);
        int axisSince = shape.length > 0 ? 13 : NEVER;
        Known steps = g.node("QuantizeLinear", x, scale, zero)
                .maybe(axisSince, "axis", axis)
                .add();
        g.node("DequantizeLinear", steps, scale, zero)
                .maybe(axisSince, "axis", axis)
                .add();
    }

    /** Bytes stay small, since ONNX Runtime's products saturate on some processors. */
    private static void integerProduct(RandomGraph g) {
        Known x = g.fresh(UINT8, 0, 9, g.dice.shape(g.dice.between(2, 3)));
        ElementType type = g.dice.oneOf(INT8, UINT8);
        int columns = g.dice.extent();
        Known zero = g.dice.chance(0.5) ? g.fresh(type, 0, 3) : g.fresh(type, 0, 3, columns);
        Known product =
                g.apply("MatMulInteger", x, g.fresh(type, -4, 4, x.extent(-1), columns), g.fresh(UINT8, 3, 6), zero);
        Known real = g.node("Cast", product).with("to", FLOAT32).add();
        g.apply("Add", g.apply("Mul", real, g.scalar(real, 0.125)), g.weight(real, columns));
    }

    private static void einsum(RandomGraph g) {
        Known x = g.any(3, 3);
        int free = g.dice.extent();
        RandomGraph.Draft node = switch (g.dice.between(0, 3)) {
            case 0 -> g.node("Einsum", x).with("equation", g.dice.oneOf("ijk->ki", "kji", "i...->...", "ijk->"));
            case 1 ->
                g.node("Einsum", x, g.weight(x, x.extent(0), free, x.extent(2))).with("equation", "bqd,bkd->bqk");
            case 2 -> g.node("Einsum", x, g.weight(x, x.extent(2), free)).with("equation", "...d,de->...e");
            default ->
                g.node("Einsum", x, g.weight(x, x.extent(1), x.extent(1))).with("equation", "ijk,jj->kji");
        };
        node.add();
    }

    private static void attention(RandomGraph g) {
        Known query = single(g, 4, 4);
        int heads = g.dice.oneOf(1, query.extent(1));
        int length = g.dice.extent();
        Known key = g.weight(query, query.extent(0), heads, length, query.extent(3));
        Known value = g.weight(query, query.extent(0), heads, length, g.dice.extent());
        Known mask = g.dice.chance(0.5) ? g.weight(query, query.extent(2), length) : null;
        // ONNX Runtime lets a single query see every key, causal or not.
        g.node("Attention", query, key, value, mask)
                .maybe(1, "is_causal", query.extent(2) > 1 ? 1 : 0)
                .maybe(1, "scale", 0.25f)
                .add();
    }

    private static void vendor(RandomGraph g) {
        Known x = g.exact(3, 3);
        int width = x.extent(-1);
        switch (g.dice.between(0, 4)) {
            case 0 -> g.apply(g.dice.oneOf("com.microsoft.BiasGelu", "com.microsoft.FastGelu"), x, g.weight(x, width));
            case 1 ->
                g.node("com.microsoft.FusedMatMul", x, g.weight(x, g.dice.extent(), width))
                        .with("transB", 1)
                        .maybe(1, "alpha", 0.5f)
                        .add();
            case 2 ->
                g.node(
                                "com.microsoft.SkipLayerNormalization",
                                x,
                                g.weight(x, x.shape()),
                                g.weight(x, width),
                                g.weight(x, width))
                        .with("epsilon", 0.01f)
                        .add();
            case 3 ->
                g.node("com.microsoft.MultiHeadAttention", x, g.weight(x, x.shape()), g.weight(x, x.shape()))
                        .with("num_heads", width % 2 == 0 ? 2 : 1)
                        .maybe(1, "unidirectional", 1)
                        .add();
            default -> {
                Known lengths = g.dice.chance(0.5) ? g.fresh(INT32, 1, x.extent(1), x.extent(0)) : null;
                g.node("com.microsoft.Attention", x, g.weight(x, width, 12), g.weight(x, 12), lengths)
                        .with("num_heads", 2)
                        .add();
            }
        }
    }
}
