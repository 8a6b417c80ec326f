package dev.tensite.itest.differential;

import static dev.tensite.ElementType.BOOL;
import static dev.tensite.ElementType.FLOAT16;
import static dev.tensite.ElementType.FLOAT32;
import static dev.tensite.ElementType.FLOAT64;
import static dev.tensite.ElementType.INT32;
import static dev.tensite.ElementType.INT64;

import dev.tensite.core.graph.Shapes;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Random elementwise operators, reductions and products. */
final class BasicRecipes {
    static final List<Consumer<RandomGraph>> ALL = List.of(
            BasicRecipes::smooth,
            BasicRecipes::smooth,
            BasicRecipes::sensitive,
            BasicRecipes::activation,
            BasicRecipes::binary,
            BasicRecipes::binary,
            BasicRecipes::quotient,
            BasicRecipes::comparison,
            BasicRecipes::clip,
            BasicRecipes::cast,
            BasicRecipes::reduction,
            BasicRecipes::reduction,
            BasicRecipes::position,
            BasicRecipes::softmax,
            BasicRecipes::matMul,
            BasicRecipes::gemm);

    private BasicRecipes() {}

    private static void smooth(RandomGraph g) {
        String operator = g.dice.oneOf(
                "Abs",
                "Neg",
                "Relu",
                "Sigmoid",
                "Tanh",
                "Erf",
                "Sin",
                "Cos",
                "Atan",
                "Asinh",
                "Softplus",
                "Softsign",
                "Mish",
                "HardSwish",
                "Identity",
                "Not",
                "BitwiseNot");
        g.apply(operator, g.pick(_ -> true));
    }

    private static void sensitive(RandomGraph g) {
        Known x = g.exact(0, 5);
        switch (g.dice.between(0, 2)) {
            case 0 -> g.apply(g.dice.oneOf("Floor", "Ceil", "Round", "Sign", "Exp", "Sinh", "Cosh", "Tan", "IsNaN"), x);
            case 1 ->
                g.apply(
                        g.dice.oneOf("Log", "Sqrt", "Reciprocal", "Acosh"),
                        g.apply("Add", g.apply("Abs", x), g.scalar(x, 1)));
            default -> g.apply(g.dice.oneOf("Asin", "Acos", "Atanh"), g.apply("Mul", x, g.scalar(x, 0.25)));
        }
    }

    private static void activation(RandomGraph g) {
        float alpha = g.dice.oneOf(0.1f, 0.5f, 2f);
        switch (g.dice.between(0, 4)) {
            case 0 ->
                g.node(g.dice.oneOf("Elu", "Selu", "Celu", "LeakyRelu"), g.real(0, 5))
                        .maybe(1, "alpha", alpha)
                        .add();
            case 1 ->
                g.node("HardSigmoid", g.real(0, 5))
                        .maybe(1, "alpha", alpha)
                        .maybe(1, "beta", 0.25f)
                        .add();
            case 2 ->
                g.node("Gelu", g.real(0, 5)).maybe(1, "approximate", "tanh").add();
            case 3 ->
                g.node("ThresholdedRelu", g.exact(0, 5))
                        .maybe(1, "alpha", alpha)
                        .add();
            default ->
                g.node("Shrink", g.exact(0, 5))
                        .maybe(1, "lambd", alpha)
                        .maybe(1, "bias", 1f)
                        .add();
        }
    }

    private static void binary(RandomGraph g) {
        Known x = g.pick(_ -> true);
        Known y = g.partner(x);
        switch (g.dice.between(0, 5)) {
            case 0 -> g.apply(g.dice.oneOf("Sum", "Mean", "Max", "Min"), x, y, g.partner(x));
            case 1 -> g.apply("PRelu", x, g.weight(x, g.dice.within(x.shape())));
            case 2 -> g.apply(g.dice.oneOf("Add", "Sub", "Mul", "Max", "Min"), y, x);
            default ->
                g.apply(
                        x.type().isFloat() || g.dice.chance(0.6) ? g.dice.oneOf("Add", "Sub", "Mul") : bitwise(g, x),
                        x,
                        y);
        }
    }

    private static String bitwise(RandomGraph g, Known x) {
        return (x.type() == BOOL ? "" : "Bitwise") + g.dice.oneOf("And", "Or", "Xor");
    }

    private static void quotient(RandomGraph g) {
        Known x = g.exact(0, 5);
        boolean negative = !x.type().isUnsigned() && x.type() != BOOL && g.dice.chance(0.3);
        Known divisor = g.fresh(x.type(), negative ? -3 : 1, negative ? -1 : 3, g.dice.within(x.shape()));
        switch (g.dice.between(0, 2)) {
            case 0 -> g.apply("Div", x, divisor);
            case 1 ->
                g.node("Mod", x, divisor)
                        .with("fmod", x.type().isFloat() ? 1 : g.dice.flag())
                        .add();
            default -> g.apply("Pow", x, g.fresh(g.dice.oneOf(x.type(), INT64), 0, 3, g.dice.within(x.shape())));
        }
    }

    private static void comparison(RandomGraph g) {
        Known x = g.exact(0, 5);
        Known test =
                g.apply(g.dice.oneOf("Equal", "Less", "Greater", "LessOrEqual", "GreaterOrEqual"), x, g.partner(x));
        if (g.dice.chance(0.7)) {
            g.apply("Where", test, g.partner(x), x);
        }
    }

    private static void clip(RandomGraph g) {
        Known x = g.any(0, 5);
        if (g.opset < 11) {
            g.node("Clip", x).maybe(1, "min", -1f).maybe(1, "max", 2f).add();
        } else {
            g.apply("Clip", x, g.dice.chance(0.7) ? g.scalar(x, 0) : null, g.dice.chance(0.7) ? g.scalar(x, 2) : null);
        }
    }

    private static void cast(RandomGraph g) {
        g.node("Cast", g.exact(0, 5))
                .with("to", g.dice.oneOf(FLOAT32, FLOAT32, FLOAT64, FLOAT16, INT64, INT32, BOOL))
                .add();
    }

    private static void reduction(RandomGraph g) {
        String kind = g.dice.oneOf(
                "Sum", "Sum", "Mean", "Max", "Min", "Prod", "L1", "L2", "SumSquare", "LogSumExp", "LogSum");
        Known x = switch (kind) {
            case "Prod", "LogSum" -> g.exact(1, 5);
            case "LogSumExp" -> g.real(1, 5);
            default -> g.any(1, 5);
        };
        // What overflows, and how integers take roots and logarithms, differs between runtimes.
        g.require(x.type().isFloat() || !Set.of("Prod", "LogSum").contains(kind));
        // A long product overflows or not by the order of its factors.
        g.require(!kind.equals("Prod") || x.tensor().size() <= 16);
        int axesAsInput = kind.equals("Sum") ? 13 : 18;
        RandomGraph.Draft node = g.node("Reduce" + kind, x).maybe(1, "keepdims", g.dice.flag());
        (g.dice.chance(0.85) ? node.listed(axesAsInput, "axes", g.dice.axes(x.rank())) : node).add();
    }

    private static void position(RandomGraph g) {
        Known x = g.exact(1, 5);
        if (g.dice.chance(0.2)) {
            g.node("Hardmax", x).maybe(1, "axis", g.dice.axis(x.rank())).add();
            return;
        }
        g.node(g.dice.oneOf("ArgMax", "ArgMin"), x)
                .maybe(1, "axis", g.dice.axis(x.rank()))
                .maybe(1, "keepdims", g.dice.flag())
                .maybe(12, "select_last_index", g.dice.flag())
                .add();
    }

    private static void softmax(RandomGraph g) {
        Known x = g.real(2, 5);
        g.node(g.dice.oneOf("Softmax", "LogSoftmax"), x)
                .maybe(1, "axis", g.dice.axis(x.rank()))
                .add();
    }

    private static void matMul(RandomGraph g) {
        Known x = g.any(1, 4);
        int[] batch = g.dice.within(Arrays.copyOf(x.shape(), Math.max(x.rank() - 2, 0)));
        if (g.dice.chance(0.15)) {
            g.apply("MatMul", x, g.weight(x, x.extent(-1)));
        } else if (x.rank() > 1 && g.dice.chance(0.25)) {
            g.apply(
                    "MatMul",
                    g.weight(x, Shapes.splice(batch, batch.length, batch.length, g.dice.extent(), x.extent(-2))),
                    x);
        } else {
            g.apply(
                    "MatMul",
                    x,
                    g.weight(x, Shapes.splice(batch, batch.length, batch.length, x.extent(-1), g.dice.extent())));
        }
    }

    private static void gemm(RandomGraph g) {
        Known x = g.real(2, 2);
        int transposeA = g.dice.flag();
        int transposeB = g.dice.flag();
        int depth = x.extent(1 - transposeA);
        int columns = g.dice.extent();
        Known weights = transposeB == 1 ? g.weight(x, columns, depth) : g.weight(x, depth, columns);
        Known bias = g.dice.chance(0.8) ? g.weight(x, g.dice.within(new int[] {x.extent(transposeA), columns})) : null;
        g.node("Gemm", x, weights, bias)
                .with("transA", transposeA)
                .with("transB", transposeB)
                .maybe(1, "alpha", 0.5f)
                .maybe(1, "beta", g.dice.oneOf(0f, -2f))
                .add();
    }
}
