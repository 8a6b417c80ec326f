package dev.tensite.itest.differential;

import java.util.List;
import java.util.function.Consumer;

/** Sequences of operators that Tensite fuses, spelled out as exporters do, and near misses of them. */
final class PatternRecipes {
    static final List<Consumer<RandomGraph>> ALL = List.of(
            PatternRecipes::layerNorm,
            PatternRecipes::gelu,
            PatternRecipes::softmax,
            PatternRecipes::attention,
            PatternRecipes::dense,
            PatternRecipes::convolutionBlock,
            PatternRecipes::convolutionBlock);

    private PatternRecipes() {}

    private static Known reduce(RandomGraph g, String kind, Known x, int axis) {
        return g.node("Reduce" + kind, x)
                .listed(kind.equals("Sum") ? 13 : 18, "axes", axis)
                .add();
    }

    private static Known eitherWay(RandomGraph g, String operator, Known one, Known other) {
        return g.dice.chance(0.5) ? g.apply(operator, one, other) : g.apply(operator, other, one);
    }

    private static int usuallyLast(RandomGraph g, Known x) {
        return g.dice.chance(0.85) ? -1 : g.dice.axis(x.rank());
    }

    private static void layerNorm(RandomGraph g) {
        Known x = g.real(1, 4);
        Known centred = g.dice.chance(0.8) ? g.apply("Sub", x, reduce(g, "Mean", x, usuallyLast(g, x))) : x;
        Known square = g.dice.chance(0.5) ? g.apply("Pow", centred, g.scalar(x, 2)) : g.apply("Mul", centred, centred);
        Known variance = reduce(g, "Mean", square, usuallyLast(g, x));
        Known root = g.apply("Sqrt", eitherWay(g, "Add", variance, g.scalar(x, 0.125)));
        Known normal = g.dice.chance(0.7)
                ? g.apply("Div", centred, root)
                : eitherWay(g, "Mul", centred, g.apply("Reciprocal", root));
        g.apply("Add", eitherWay(g, "Mul", normal, g.weight(x, x.extent(-1))), g.weight(x, g.dice.within(x.shape())));
    }

    private static void gelu(RandomGraph g) {
        gelu(g, g.real(0, 4));
    }

    private static Known gelu(RandomGraph g, Known x) {
        Known gate;
        if (g.dice.chance(0.6)) {
            gate = g.apply("Erf", g.apply("Div", x, g.scalar(x, g.dice.chance(0.85) ? Math.sqrt(2) : 1.5)));
        } else {
            Known cubic = eitherWay(g, "Mul", g.apply("Pow", x, g.scalar(x, 3)), g.scalar(x, 0.044715));
            gate = g.apply("Tanh", eitherWay(g, "Mul", g.apply("Add", x, cubic), g.scalar(x, Math.sqrt(2 / Math.PI))));
        }
        Known shifted = eitherWay(g, "Add", gate, g.scalar(x, 1));
        Known half = g.scalar(x, g.dice.chance(0.85) ? 0.5 : 0.25);
        return g.dice.chance(0.5)
                ? g.apply("Mul", eitherWay(g, "Mul", x, shifted), half)
                : eitherWay(g, "Mul", g.apply("Mul", x, half), shifted);
    }

    private static void softmax(RandomGraph g) {
        Known x = g.real(1, 4);
        int axis = g.dice.axis(x.rank());
        Known powers = g.apply("Exp", g.apply("Sub", x, reduce(g, "Max", x, axis)));
        g.apply("Div", powers, reduce(g, "Sum", powers, axis));
    }

    private static Known heads(RandomGraph g, Known x, int count, int width, int... order) {
        Known projected = g.apply(
                "Add", g.apply("MatMul", x, g.weight(x, x.extent(-1), count * width)), g.weight(x, count * width));
        Known small = g.apply("Mul", projected, g.scalar(x, 0.25));
        return g.node("Transpose", g.apply("Reshape", small, g.list(0, 0, count, width)))
                .with("perm", order)
                .add();
    }

    private static void attention(RandomGraph g) {
        Known x = g.real(3, 3);
        int count = g.dice.between(1, 3);
        int width = g.dice.extent();
        Known scores = g.apply("MatMul", heads(g, x, count, width, 0, 2, 1, 3), heads(g, x, count, width, 0, 2, 3, 1));
        if (g.dice.chance(0.8)) {
            scores = g.apply(g.dice.oneOf("Div", "Mul"), scores, g.scalar(x, g.dice.oneOf(0.5, 4.0, -1.0)));
        }
        if (g.dice.chance(0.7)) {
            scores = eitherWay(g, "Add", scores, g.fresh(x.type(), -9, 0, g.dice.within(scores.shape())));
        }
        Known shares = g.node("Softmax", scores)
                .with("axis", g.dice.chance(0.9) ? 3 : 2)
                .add();
        Known mixed = g.apply("MatMul", shares, heads(g, x, count, g.dice.extent(), 0, 2, 1, 3));
        g.apply(
                "Reshape",
                g.node("Transpose", mixed).with("perm", new int[] {0, 2, 1, 3}).add(),
                g.list(0, 0, -1));
    }

    private static void dense(RandomGraph g) {
        Known x = g.real(2, 4);
        epilogue(g, g.apply("MatMul", x, g.weight(x, x.extent(-1), g.dice.extent())));
    }

    private static void convolutionBlock(RandomGraph g) {
        Known features = LayerRecipes.convolution(g);
        epilogue(g, g.dice.chance(0.5) ? LayerRecipes.batchNorm(g, features) : features);
    }

    private static void epilogue(RandomGraph g, Known product) {
        Known x = product;
        for (int steps = g.dice.between(1, 4); steps > 0; steps--) {
            x = switch (g.dice.between(0, 5)) {
                case 0 -> g.apply(g.dice.oneOf("Relu", "Sigmoid", "HardSigmoid", "LeakyRelu"), x);
                case 1 -> gelu(g, x);
                case 2 -> g.apply("Mul", x, g.apply("Sigmoid", x));
                case 3 -> eitherWay(g, g.dice.oneOf("Add", "Sub"), x, product);
                default -> eitherWay(g, g.dice.oneOf("Add", "Mul", "Sub"), x, g.partner(x));
            };
        }
    }
}
