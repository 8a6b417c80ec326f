package dev.tensite.itest.differential;

import static dev.tensite.ElementType.BOOL;
import static dev.tensite.ElementType.FLOAT16;
import static dev.tensite.ElementType.FLOAT32;
import static dev.tensite.ElementType.FLOAT64;
import static dev.tensite.ElementType.INT32;
import static dev.tensite.ElementType.INT64;
import static dev.tensite.ElementType.INT8;
import static dev.tensite.ElementType.UINT8;

import ai.onnxruntime.OrtException;
import dev.tensite.ElementType;
import dev.tensite.Tensor;
import dev.tensite.TensorType;
import dev.tensite.formats.onnx.testing.GraphBuilder;
import dev.tensite.formats.onnx.testing.NodeBuilder;
import dev.tensite.formats.onnx.testing.Peer;
import dev.tensite.formats.onnx.testing.Tensors;
import dev.tensite.formats.onnx.wire.ModelProto;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A graph that grows by random recipes. ONNX Runtime runs each node as it is added, so every value is known, and a recipe
 * that makes something invalid or ill-conditioned is simply abandoned.
 */
final class RandomGraph {
    /** Operators that do not round when their operands and results are short binary fractions. */
    private static final Set<String> RATIONAL =
            Set.of(("Abs Add Cast Ceil Clip Concat Conv ConvTranspose CumSum DepthToSpace Expand Flatten Floor Gather"
                            + " GatherElements GatherND Identity MatMul Max MaxPool Min Mul Neg Pad PRelu ReduceMax"
                            + " ReduceMin ReduceSum Relu Reshape Round Sign Slice SpaceToDepth Split Squeeze Sub Tile"
                            + " TopK Transpose Trilu Unsqueeze Where")
                    .split(" ", -1));

    private static final double LARGEST = 1000;
    private static final int MAX_ELEMENTS = 30_000;

    /** Ends a recipe. The nodes that it has already added stay. */
    private static final class Abandoned extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    final Dice dice;
    final int opset;
    private final GraphBuilder graph = new GraphBuilder();
    private final Map<String, Tensor> inputs = new LinkedHashMap<>();
    private final List<Known> computed = new ArrayList<>();
    private final List<Known> outputs = new ArrayList<>();
    private final List<String> operators = new ArrayList<>();
    private final StringJoiner listing = new StringJoiner("\n  ");
    private int names;

    RandomGraph(long seed, List<Consumer<RandomGraph>> recipes) {
        dice = new Dice(seed);
        opset = dice.chance(0.5) ? dice.between(17, 23) : dice.between(7, 18);
        for (int wanted = dice.between(1, 6); wanted > 0; ) {
            try {
                dice.among(recipes).accept(this);
                keep(computed.getLast());
                wanted--;
            } catch (Abandoned _) {
                // Another recipe takes its turn.
            }
        }
        double share = dice.oneOf(0.0, 0.2, 1.0);
        computed.stream().filter(_ -> dice.chance(share)).forEach(this::keep);
    }

    /** Makes a value an output. */
    private void keep(Known value) {
        if (!outputs.contains(value)) {
            outputs.add(value);
            graph.outputs(value.name());
        }
    }

    ModelProto model() {
        return graph.model(opset);
    }

    Map<String, Tensor> inputs() {
        return inputs;
    }

    List<Known> outputs() {
        return outputs;
    }

    List<String> operators() {
        return operators;
    }

    void require(boolean condition) {
        if (!condition) {
            throw new Abandoned();
        }
    }

    /** An earlier result that passes the test, or else a new operand that does. */
    Known pick(Predicate<Known> test) {
        List<Known> fitting = computed.stream().filter(test).toList();
        if (!fitting.isEmpty() && dice.chance(0.85)) {
            return dice.chance(0.6) ? fitting.getLast() : dice.among(fitting);
        }
        while (true) {
            ElementType type =
                    dice.chance(0.7) ? FLOAT32 : dice.oneOf(FLOAT64, FLOAT16, INT64, INT32, INT8, UINT8, BOOL);
            Tensor tensor = dice.tensor(type, -3, 3, dice.shape(dice.between(0, 5)));
            if (test.test(new Known("", tensor, true, 0))) {
                return given(tensor, 0.9);
            }
        }
    }

    /** A value that is not empty, of a rank in the given range. */
    Known any(int lowRank, int highRank) {
        return pick(value -> fits(value, lowRank, highRank));
    }

    Known real(int lowRank, int highRank) {
        return pick(value -> value.type().isFloat() && fits(value, lowRank, highRank));
    }

    /** An operand for a function that has steps, or that magnifies rounding errors. */
    Known exact(int lowRank, int highRank) {
        return pick(value -> value.exact() && fits(value, lowRank, highRank));
    }

    private static boolean fits(Known value, int lowRank, int highRank) {
        return value.rank() >= lowRank
                && value.rank() <= highRank
                && value.tensor().size() > 0;
    }

    /** A value that broadcasts with another, and is exact if that one is. */
    Known partner(Known x) {
        List<Known> alike = computed.stream()
                .filter(value -> value.tensor().type().equals(x.tensor().type()) && value.exact() == x.exact())
                .toList();
        if (!alike.isEmpty() && dice.chance(0.4)) {
            return dice.among(alike);
        }
        int[] widened = Arrays.stream(x.shape())
                .map(extent -> extent == 1 ? dice.between(1, 3) : extent)
                .toArray();
        return fresh(x.type(), -3, 3, dice.within(widened));
    }

    Known fresh(ElementType type, double low, double high, int... shape) {
        require(TensorType.of(type, shape).size() <= MAX_ELEMENTS);
        return given(dice.tensor(type, low, high, shape), 0.3);
    }

    /** Something to multiply or shift {@code x} by. */
    Known weight(Known x, int... shape) {
        return fresh(x.type(), -1, 1, shape);
    }

    Known scalar(Known x, double value) {
        return given(Tensor.scalar(value).cast(x.type()), 0.05);
    }

    /** A list that decides a shape, and is sometimes an input of the call. */
    Known list(int... values) {
        return given(Tensor.of(values).cast(INT64), 0.2);
    }

    Known given(Tensor tensor, double chanceOfInput) {
        Known value = new Known("v" + names++, tensor, true, 0);
        boolean input = dice.chance(chanceOfInput);
        if (input) {
            graph.input(value.name(), tensor.type());
            inputs.put(value.name(), tensor);
        } else {
            graph.weight(value.name(), tensor);
        }
        String elements = tensor.size() <= 12 ? Arrays.toString(Tensors.values(tensor)) : "";
        listing.add(value.name() + " = " + (input ? "input " : "weight ") + tensor + " " + elements);
        return value;
    }

    /** Starts a node. A null operand is omitted. */
    Draft node(String operator, Known... operands) {
        return new Draft(operator, new ArrayList<>(Arrays.asList(operands)));
    }

    Known apply(String operator, Known... operands) {
        return node(operator, operands).add();
    }

    @Override
    public String toString() {
        return "opset " + opset + "\n  " + listing;
    }

    /** A node that is being written. */
    final class Draft {
        private final String operator;
        private final List<Known> operands;
        private final Map<String, Object> attributes = new LinkedHashMap<>();

        private Draft(String operator, List<Known> operands) {
            this.operator = operator;
            this.operands = operands;
        }

        Draft with(String name, Object value) {
            attributes.put(name, value);
            return this;
        }

        /** Often leaves the attribute at its default, and always before the opset that brought it. */
        Draft maybe(int since, String name, Object value) {
            return opset >= since && dice.chance(0.6) ? with(name, value) : this;
        }

        /** Gives a list as an attribute, or from some opset on as the next input. */
        Draft listed(int inputSince, String name, int... values) {
            if (opset < inputSince) {
                return with(name, values);
            }
            operands.add(list(values));
            return this;
        }

        Known add() {
            return add(1).getFirst();
        }

        List<Known> add(int count) {
            String[] results =
                    IntStream.range(0, count).mapToObj(_ -> "v" + names++).toArray(String[]::new);
            String[] sources = operands.stream()
                    .map(value -> value == null ? "" : value.name())
                    .toArray(String[]::new);
            NodeBuilder node = NodeBuilder.node(operator, sources).to(results);
            attributes.forEach(node::with);
            List<Known> present =
                    operands.stream().filter(Objects::nonNull).distinct().toList();
            GraphBuilder alone = new GraphBuilder().add(node).outputs(results);
            present.forEach(value -> alone.weight(value.name(), value.tensor()));
            List<Tensor> tensors = evaluate(alone.model(opset));
            List<Known> values = IntStream.range(0, count)
                    .mapToObj(i -> judge(results[i], tensors.get(i), present))
                    .toList();
            graph.add(node);
            computed.addAll(values.reversed());
            operators.add(operator);
            listing.add(List.of(results) + " " + tensors + " = " + operator + List.of(sources) + " " + attributeText());
            values.stream().skip(1).forEach(RandomGraph.this::keep);
            return values;
        }

        private Known judge(String name, Tensor tensor, List<Known> present) {
            require(tensor.size() <= MAX_ELEMENTS);
            double[] elements = Tensors.values(tensor);
            double largest = Arrays.stream(elements).map(Math::abs).max().orElse(0);
            require(largest <= LARGEST);
            if (!tensor.elementType().isFloat()) {
                return new Known(name, tensor, true, 0);
            }
            boolean half = tensor.elementType() == FLOAT16;
            boolean exact = RATIONAL.contains(operator)
                    && present.stream().allMatch(value -> value.exact() && isShort(value.tensor()))
                    && isShort(tensor);
            double inherited =
                    present.stream().mapToDouble(Known::tolerance).max().orElse(0);
            double magnified = inherited * (operator.equals("MatMul") || operator.equals("Mul") ? 4 : 1.5);
            double own = (half ? 4e-3 : 5e-5) * Math.max(largest, 1);
            return new Known(name, tensor, exact, exact ? 0 : magnified + own);
        }

        private String attributeText() {
            return attributes.entrySet().stream()
                    .map(entry -> entry.getKey() + "=" + Arrays.deepToString(new Object[] {entry.getValue()}))
                    .collect(Collectors.joining(" "));
        }
    }

    private static List<Tensor> evaluate(ModelProto model) {
        try {
            return Peer.run(model, Map.of());
        } catch (OrtException _) {
            // The node is invalid, or ONNX Runtime has no kernel for its type.
            throw new Abandoned();
        }
    }

    /** Whether the elements have so few bits that products of two, and sums of those, are not rounded. */
    private static boolean isShort(Tensor tensor) {
        double limit = tensor.elementType() == FLOAT16 ? 4 : 128;
        return Arrays.stream(Tensors.values(tensor)).allMatch(value -> Math.abs(value) <= limit && value * 16 % 1 == 0);
    }
}
