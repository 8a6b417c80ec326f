package dev.tensite.cuda;

import dev.tensite.ElementType;
import dev.tensite.Tensor;
import dev.tensite.TensorType;
import dev.tensite.core.composite.Gelu;
import dev.tensite.core.composite.IntegerMatMul;
import dev.tensite.core.composite.LayerNorm;
import dev.tensite.core.composite.Softmax;
import dev.tensite.core.graph.Shapes;
import dev.tensite.core.reference.Interpreter;
import dev.tensite.core.rewrite.Lowering;
import dev.tensite.core.trace.Term;
import dev.tensite.core.trace.Trace;
import dev.tensite.core.trace.WeightScope;
import dev.tensite.cuda.lowering.Planner;
import dev.tensite.cuda.plan.Plan;
import dev.tensite.program.Constant;
import dev.tensite.program.Conv;
import dev.tensite.program.Elementwise;
import dev.tensite.program.Fold;
import dev.tensite.program.Ints;
import dev.tensite.program.Operation;
import dev.tensite.program.Program;
import dev.tensite.program.Window;
import dev.tensite.program.WindowReduce;
import dev.tensite.site.CallContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Traces programs over one set of seeded weights, so that programs for different shapes are those of one model. */
final class Network {
    static final int VOCABULARY = 50;

    private final WeightScope scope = new WeightScope("network");
    private final List<Constant> weights = new ArrayList<>();
    private final Random random = new Random(1);
    private int weightsUsed;

    /** A program as the site gets it, and inputs for it. */
    record Example(Program program, List<Tensor> inputs) {
        Program lowered() {
            return Lowering.lower(program, Planner.OPERATIONS);
        }

        Plan plan(int multiprocessors) {
            return new Planner(multiprocessors).plan(lowered());
        }

        List<Tensor> expected() {
            return Interpreter.run(Lowering.lower(program, Operation.PRIMITIVES), inputs, CallContext.unobserved());
        }
    }

    Example trace(Function<List<Term>, List<Term>> outputs, Tensor... inputs) {
        weightsUsed = 0;
        List<TensorType> types = Stream.of(inputs).map(Tensor::type).toList();
        return new Example(Trace.program(scope, types, (_, terms) -> outputs.apply(terms)), List.of(inputs));
    }

    Tensor gaussian(double deviation, int... shape) {
        double[] values = new double[Shapes.product(shape, 0, shape.length)];
        Arrays.setAll(values, _ -> deviation * random.nextGaussian());
        return Tensor.of(values).cast(ElementType.FLOAT32).reshape(shape);
    }

    /** The next weight of the model that a term belongs to. */
    Term weight(Term beside, Supplier<Tensor> elements) {
        if (weightsUsed == weights.size()) {
            weights.add(scope.weight(elements.get()));
        }
        return beside.trace().constant(weights.get(weightsUsed++));
    }

    Term weight(Term beside, double deviation, int... shape) {
        return weight(beside, () -> gaussian(deviation, shape));
    }

    Term dense(Term x, int width) {
        return x.matmul(weight(x, 1 / Math.sqrt(x.extent(-1)), x.extent(-1), width))
                .add(weight(x, 0.1, width));
    }

    /** Quantises its input by the largest element, as dynamically quantised models do. */
    Term quantisedDense(Term x, int width) {
        Term scale = x.abs().reduce(Fold.MAX, Shapes.range(0, x.rank())).div(127);
        Term bytes = x.div(scale).map(Elementwise.Unary.ROUND).add(128).cast(ElementType.UINT8);
        Term matrix = weight(x, () -> gaussian(30, x.extent(-1), width).cast(ElementType.INT8));
        Term zeroPoints = weight(x, () -> gaussian(3, width).cast(ElementType.INT8));
        Term sums = IntegerMatMul.of(bytes, matrix, bytes.scalar(128), zeroPoints);
        return sums.cast(ElementType.FLOAT32)
                .mul(scale.div(30 * Math.sqrt(x.extent(-1))))
                .add(weight(x, 0.1, width));
    }

    /** A BERT encoder. The last two tokens of each sequence are padding. */
    Example encoder(int layers, int heads, int width, boolean quantised, int batch, int length) {
        Tensor ids =
                Tensor.of(random.longs((long) batch * length, 0, VOCABULARY).toArray(), batch, length);
        long[] kept = new long[batch * length];
        Arrays.setAll(kept, i -> i % length == 0 || i % length < length - 2 ? 1 : 0);
        BiFunction<Term, Integer, Term> linear = quantised ? this::quantisedDense : this::dense;
        return trace(
                inputs -> {
                    Term tokens = inputs.getFirst();
                    Term mask = inputs.getLast()
                            .reshape(batch, 1, 1, length)
                            .cast(ElementType.FLOAT32)
                            .sub(1)
                            .mul(Float.MAX_VALUE);
                    Term x = norm(weight(tokens, 1, VOCABULARY, width)
                            .gather(0, tokens)
                            .add(weight(tokens, 1, 2, width).gather(0, inputs.getLast())));
                    for (int layer = 0; layer < layers; layer++) {
                        Term queries = linear.apply(x, width)
                                .reshape(batch, length, heads, -1)
                                .transpose(0, 2, 1, 3);
                        Term keys = linear.apply(x, width)
                                .reshape(batch, length, heads, -1)
                                .transpose(0, 2, 3, 1);
                        Term values = linear.apply(x, width)
                                .reshape(batch, length, heads, -1)
                                .transpose(0, 2, 1, 3);
                        Term scores = queries.matmul(keys)
                                .div(Math.sqrt(queries.extent(-1)))
                                .add(mask);
                        Term mixed = Softmax.of(scores, -1)
                                .matmul(values)
                                .transpose(0, 2, 1, 3)
                                .reshape(batch, length, width);
                        x = norm(linear.apply(mixed, width).add(x));
                        x = norm(linear.apply(Gelu.of(linear.apply(x, 4 * width), false), width)
                                .add(x));
                    }
                    return List.of(x);
                },
                ids,
                Tensor.of(kept, batch, length));
    }

    private Term norm(Term x) {
        return LayerNorm.of(x, weight(x, 1, x.extent(-1)), weight(x, 0.1, x.extent(-1)), 1e-12, true);
    }

    /** With a bias, and padded so that a stride of 1 keeps the size. */
    Term conv(Term x, int filters, int size, int stride, int groups) {
        int axes = x.rank() - 2;
        int[] shape = Shapes.splice(Ints.repeat(size, axes).toArray(), 0, 0, filters, x.extent(1) / groups);
        Term weights = weight(x, 1 / Math.sqrt(Shapes.product(shape, 1, shape.length)), shape);
        Ints pads = Ints.repeat(size / 2, axes);
        Window window =
                new Window(Ints.repeat(size, axes), Ints.repeat(stride, axes), Ints.repeat(1, axes), pads, pads);
        Term bias = weight(x, 0.1, Shapes.splice(Ints.repeat(1, axes).toArray(), 0, 0, filters));
        return x.trace().apply(new Conv(window, groups), x, weights).add(bias);
    }

    /** A stem, a residual block and a gated depthwise block, with a classifier and an upsampled map as outputs. */
    Example convolutional(int batch, int height, int width) {
        return trace(
                inputs -> {
                    Term stem = conv(inputs.getFirst(), 16, 7, 2, 1).max(0);
                    Ints pads = Ints.of(0, 0, 1, 1);
                    Window window = new Window(Ints.of(1, 1, 3, 3), Ints.of(1, 1, 2, 2), Ints.repeat(1, 4), pads, pads);
                    Term pooled = stem.trace().apply(new WindowReduce(Fold.MAX, window), stem);
                    Term block = conv(conv(pooled, 24, 3, 1, 1).max(0), 40, 1, 1, 1)
                            .add(conv(pooled, 40, 1, 1, 1))
                            .max(0);
                    Term mixed = conv(block, 40, 5, 1, 40);
                    Term swished = mixed.mul(mixed.add(3).max(0).min(6)).div(6);
                    Term gated =
                            swished.mul(conv(swished.mean(2, 3), 40, 1, 1, 1).sigmoid());
                    Term coarse = conv(gated, 8, 3, 1, 2);
                    int rows = coarse.extent(2);
                    int columns = coarse.extent(3);
                    Term fine = coarse.reshape(batch, 8, rows, 1, columns, 1)
                            .broadcastTo(batch, 8, rows, 2, columns, 2)
                            .reshape(batch, 8, 2 * rows, 2 * columns);
                    Term map = conv(stem.trace().concat(1, List.of(stem, fine)), 1, 1, 1, 1)
                            .sigmoid();
                    return List.of(dense(gated.mean(2, 3).reshape(batch, 40), 10), map);
                },
                gaussian(1, batch, 3, height, width));
    }
}
