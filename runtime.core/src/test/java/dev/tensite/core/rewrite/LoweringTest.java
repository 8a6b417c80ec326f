package dev.tensite.core.rewrite;

import static dev.tensite.core.testing.Fixtures.floats;
import static dev.tensite.core.testing.Fixtures.operations;
import static dev.tensite.core.testing.Fixtures.random;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.tensite.ElementType;
import dev.tensite.Tensor;
import dev.tensite.TensorType;
import dev.tensite.core.composite.Chain;
import dev.tensite.core.composite.LayerNorm;
import dev.tensite.core.composite.Softmax;
import dev.tensite.core.composite.WithEpilogue;
import dev.tensite.core.reference.Interpreter;
import dev.tensite.core.trace.Term;
import dev.tensite.core.trace.Trace;
import dev.tensite.core.trace.WeightScope;
import dev.tensite.program.Conv;
import dev.tensite.program.Elementwise.Binary;
import dev.tensite.program.Elementwise.Unary;
import dev.tensite.program.Fold;
import dev.tensite.program.Ints;
import dev.tensite.program.Node;
import dev.tensite.program.Operation;
import dev.tensite.program.Program;
import dev.tensite.program.Window;
import dev.tensite.site.CallContext;
import dev.tensite.site.Support;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

final class LoweringTest {
    private final WeightScope scope = new WeightScope("test");

    private Term weight(Term beside, int... shape) {
        return beside.trace().constant(scope.capture(random(Arrays.hashCode(shape), shape)));
    }

    private Program lowered(TensorType input, UnaryOperator<Term> body) {
        return loweredAll(input, x -> List.of(body.apply(x)));
    }

    /** Lowers with every composite, and checks that the result still computes what the traced program does. */
    private Program loweredAll(TensorType input, Function<Term, List<Term>> body) {
        Program traced = Trace.program(scope, List.of(input), (_, in) -> body.apply(in.getFirst()));
        Program lowered = Lowering.lower(traced, Lowering.COMPOSITES);
        List<Tensor> wanted = run(traced);
        List<Tensor> actual = run(lowered);
        for (int i = 0; i < wanted.size(); i++) {
            assertThat(actual.get(i).toFloatArray())
                    .containsExactly(wanted.get(i).toFloatArray(), within(1e-4f));
        }
        assertThat(lowered.fingerprint()).isEqualTo(traced.fingerprint());
        return lowered;
    }

    private static List<Tensor> run(Program program) {
        Program primitive = Lowering.lower(program, Operation.PRIMITIVES);
        Tensor input = random(7, program.inputs().getFirst().type().shape());
        return Interpreter.run(primitive, List.of(input), CallContext.unobserved());
    }

    private static Term normalised(Term deviation) {
        return deviation.div(deviation
                .zip(Binary.POW, deviation.scalar(2))
                .mean(-1)
                .add(1e-5)
                .sqrt());
    }

    @Test
    void whereTwoProductsMeetEachKeepsItsBias() {
        Program program = lowered(TensorType.of(ElementType.FLOAT32, 3, 4), x -> {
            Term shortcut = x.matmul(weight(x, 4, 5)).add(weight(x, 5));
            return x.neg()
                    .matmul(weight(x, 4, 5))
                    .add(weight(x, 1, 5))
                    .add(shortcut)
                    .max(0);
        });
        assertThat(program.nodes())
                .filteredOn(node -> node.operation() instanceof WithEpilogue)
                .hasSize(2);
    }

    @Test
    void zerosAroundAConvolutionBecomeItsPadding() {
        Ints ones = Ints.of(1, 1);
        Conv conv = new Conv(new Window(Ints.of(3, 3), Ints.of(2, 2), ones, Ints.of(0, 1), Ints.of(0, 0)), 1);
        for (int filler = 0; filler < 2; filler++) {
            int value = filler;
            Program program = lowered(TensorType.of(ElementType.FLOAT32, 1, 2, 6, 6), x -> {
                Term padded = x.pad(new int[] {0, 0, 0, 1}, new int[] {0, 0, 1, 2}, x.scalar(value));
                return x.trace().apply(conv, padded, weight(x, 3, 2, 3, 3));
            });
            assertThat(program.nodes()).hasSize(1 + filler);
        }
    }

    @Test
    void formsLayerNormWithItsScaleAndBias() {
        Program centred = lowered(
                floats(3, 70),
                x -> weight(x, 1, 70).add(normalised(x.sub(x.mean(-1))).mul(weight(x, 70))));

        assertThat(operations(centred)).containsExactly("layer_norm");
        assertThat(lowered(floats(3, 70), LoweringTest::normalised)
                        .nodes()
                        .getFirst()
                        .operation())
                .isEqualTo(new LayerNorm(1e-5f, false));
        assertThat(operations(lowered(
                        floats(3, 3), x -> x.div(x.mul(x).mean(0).add(1e-5).sqrt()))))
                .doesNotContain("layer_norm");
    }

    @Test
    void formsGeluHoweverItIsBracketed() {
        UnaryOperator<Term> gate = x -> x.div(1.4142135).map(Unary.ERF).add(1);
        UnaryOperator<Term> cubic =
                x -> x.add(x.zip(Binary.POW, x.scalar(3)).mul(0.044715)).mul(0.7978846);
        List<UnaryOperator<Term>> forms = List.of(
                x -> x.mul(gate.apply(x)).mul(0.5),
                x -> x.mul(0.5).mul(gate.apply(x)),
                x -> gate.apply(x).mul(0.5).mul(x),
                x -> x.mul(0.5).mul(cubic.apply(x).tanh().add(1)));

        forms.forEach(form -> assertThat(operations(lowered(floats(9), form))).containsExactly("gelu"));
        assertThat(operations(lowered(floats(9), x -> x.mul(gate.apply(x)).mul(0.51))))
                .containsExactly("chain");
    }

    @Test
    void formsAttentionUnlessItsWeightsAreWanted() {
        UnaryOperator<Term> weights = x -> {
            Term scores =
                    weight(x, 5).add(x.mul(0.5).matmul(x.transpose(0, 2, 1)).div(3));
            Term powers = scores.sub(scores.reduce(Fold.MAX, -1)).exp();
            return powers.div(powers.reduce(Fold.SUM, -1));
        };

        assertThat(operations(lowered(floats(2, 5, 4), x -> weights.apply(x).matmul(x))))
                .containsExactly("view", "attention");
        Program both = loweredAll(floats(2, 5, 4), x -> {
            Term shown = weights.apply(x);
            return List.of(shown, shown.matmul(x));
        });
        assertThat(operations(both)).contains("softmax").doesNotContain("attention");
    }

    @Test
    void formsAttentionUnderAGuardAgainstNaN() {
        for (int fill = 0; fill < 2; fill++) {
            int instead = fill;
            Program program = lowered(floats(5, 5), x -> {
                Term weights = Softmax.of(x.matmul(x).add(x.log()), -1);
                return weights.equalTo(weights)
                        .not()
                        .select(x.scalar(instead), weights)
                        .matmul(x);
            });
            assertThat(operations(program).contains("attention")).isEqualTo(fill == 0);
        }
    }

    @Test
    void formsAttentionWhereAHugeNumberReplacesScores() {
        for (double fill : new double[] {-Float.MAX_VALUE, -10_000}) {
            Program program = loweredAll(floats(5, 5), x -> {
                Term hidden = x.lessThan(x.scalar(0.3));
                return List.of(
                        Softmax.of(hidden.select(x.scalar(fill), x.matmul(x)), -1)
                                .matmul(x),
                        Softmax.of(hidden.select(x.matmul(x).mul(2), x.scalar(fill)), -1)
                                .matmul(x));
            });
            assertThat(operations(program)).filteredOn("attention"::equals).hasSize(fill == -10_000 ? 0 : 2);
        }
    }

    @Test
    void foldsScalesAndShiftsIntoOneSetOfConvolutionWeights() {
        Ints ones = Ints.repeat(1, 1);
        Conv conv = new Conv(new Window(Ints.of(3), ones, ones, ones, ones), 1);
        UnaryOperator<Term> layer = x -> x.trace()
                .apply(conv, x, weight(x, 80, 4, 3))
                .add(weight(x, 80, 1))
                .mul(weight(x, 1, 80, 1))
                .sub(2)
                .div(4)
                .max(0);

        Node fused = lowered(floats(1, 4, 9), layer).nodes().getFirst();

        assertThat(((WithEpilogue) fused.operation()).epilogue().steps())
                .extracting(Chain.Step::operation)
                .containsExactly(Binary.ADD, Binary.MAX);
        assertThat(fused.input(1).constant())
                .isEqualTo(lowered(floats(2, 4, 5), layer)
                        .nodes()
                        .getFirst()
                        .input(1)
                        .constant());
    }

    @Test
    void fusesDiamondsButNeverAValueThatIsAlsoAnOutput() {
        UnaryOperator<Term> swish = y -> y.mul(y.add(3).max(0).min(6)).div(6);

        assertThat(operations(lowered(
                        floats(3, 4),
                        x -> swish.apply(x.matmul(weight(x, 4, 4))).add(x))))
                .containsExactly("with_epilogue");
        Program both = loweredAll(floats(3, 4), x -> {
            Term product = x.matmul(weight(x, 4, 4));
            return List.of(product, swish.apply(product));
        });
        assertThat(operations(both)).containsExactly("matmul", "chain");
    }

    @Test
    void aSiteGetsOnlyWhatItListsEvenInsideLoops() {
        Program traced = Trace.program(
                scope,
                List.of(floats(3, 4)),
                (trace, in) -> trace.loop(3, List.of(), in, false, (_, rows) -> List.of(Softmax.of(rows.getFirst(), 0)))
                        .orElseThrow());

        assertThat(Support.byOperations(traced, Operation.PRIMITIVES).isSupported())
                .isFalse();
        assertThat(Support.byOperations(Lowering.lower(traced, Operation.PRIMITIVES), Operation.PRIMITIVES)
                        .isSupported())
                .isTrue();
    }
}
