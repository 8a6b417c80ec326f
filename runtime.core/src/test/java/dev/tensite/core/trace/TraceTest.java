package dev.tensite.core.trace;

import static dev.tensite.core.testing.Fixtures.floats;
import static dev.tensite.core.testing.Fixtures.operations;
import static dev.tensite.core.testing.Fixtures.random;
import static dev.tensite.core.testing.Fixtures.vector;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tensite.ElementType;
import dev.tensite.Tensor;
import dev.tensite.TensorType;
import dev.tensite.core.reference.Interpreter;
import dev.tensite.program.Constant;
import dev.tensite.program.Fold;
import dev.tensite.program.Program;
import dev.tensite.site.CallContext;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

final class TraceTest {
    private final WeightScope scope = new WeightScope("test");

    private Program trace(TensorType input, UnaryOperator<Term> body) {
        return Trace.program(scope, List.of(input), (_, in) -> List.of(body.apply(in.getFirst())));
    }

    private static Tensor run(Program program, Tensor input) {
        return Interpreter.run(program, List.of(input), CallContext.unobserved())
                .getFirst();
    }

    private static Constant lastOperand(Program program) {
        return program.nodes().getLast().input(1).constant().orElseThrow();
    }

    @Test
    void constantsFoldAtOnce() {
        Program program = trace(floats(3), x -> x.add(x.trace().iota(3).mul(2).cast(ElementType.FLOAT32)));

        assertThat(operations(program)).containsExactly("add");
        assertThat(lastOperand(program).tensor()).isEqualTo(vector(0, 2, 4));
        assertThat(lastOperand(program).scope()).isEmpty();
    }

    @Test
    void workOnWeightsGivesOneConstantForEveryShape() {
        Constant weight = scope.weight(random(1, 300, 200));
        UnaryOperator<Term> layer =
                x -> x.matmul(x.trace().constant(weight).transpose(1, 0).mul(0.5));

        Program small = trace(floats(1, 200), layer);

        assertThat(operations(small)).containsExactly("matmul");
        assertThat(lastOperand(small)).isSameAs(lastOperand(trace(floats(7, 200), layer)));
        assertThat(lastOperand(small).scope()).containsSame(scope);
        assertThat(lastOperand(small).tensor().toFloatRows()[5][9])
                .isEqualTo(weight.tensor().toFloatRows()[9][5] / 2);
    }

    @Test
    void longWorkOnWeightsIsLeftToTheSiteWhereADeadlineHolds() {
        Constant weight = scope.weight(random(1, 1100, 1100));

        Program program = trace(floats(1100), x -> {
            Term square = x.trace().constant(weight);
            return x.add(square.matmul(square));
        });

        assertThat(operations(program)).hasSize(2).startsWith("matmul");
    }

    @Test
    void slicesThatFollowAShapeFoldOnlyWhenSmall() {
        Constant table = scope.weight(random(2, 512, 128));
        UnaryOperator<Term> positions = x -> x.add(x.trace().constant(table).slice(0, 0, x.extent(0)));

        Program small = trace(floats(4, 128), positions);
        Program large = trace(floats(400, 128), positions);

        assertThat(lastOperand(small).scope()).isEmpty();
        assertThat(operations(large)).containsExactly("view", "add");
        assertThat(large.fingerprint()).isEqualTo(small.fingerprint());
        assertThat(large.sizeClass()).isGreaterThan(small.sizeClass());
    }

    @Test
    void aLongChainOfDerivedWeightsEvaluates() {
        Constant weight = scope.weight(Tensor.zeros(floats(20_000)));
        Program program = trace(floats(), x -> {
            Term derived = x.trace().constant(weight).add(1);
            for (int i = 0; i < 40; i++) {
                derived = derived.max(derived);
            }
            return x.add(derived);
        });

        assertThat(run(program, Tensor.scalar(1f)).toFloatArray()).containsOnly(2);
    }

    @Test
    void fingerprintsIgnoreExtentsButNotStructure() {
        UnaryOperator<Term> body = x -> x.transpose(1, 0).reduce(Fold.SUM, 0).exp();
        long fingerprint = trace(floats(3, 4), body).fingerprint();

        assertThat(trace(floats(1, 1), body).fingerprint()).isEqualTo(fingerprint);
        assertThat(List.of(
                        trace(floats(3, 4).with(ElementType.FLOAT64), body),
                        trace(
                                floats(3, 4),
                                x -> x.transpose(0, 1).reduce(Fold.SUM, 0).exp()),
                        trace(
                                floats(3, 4),
                                x -> x.transpose(1, 0).reduce(Fold.SUM, 1).exp()),
                        trace(
                                floats(3, 4),
                                x -> x.transpose(1, 0).reduce(Fold.MAX, 0).exp()),
                        trace(
                                floats(3, 4),
                                x -> x.transpose(1, 0).reduce(Fold.SUM, 0).log())))
                .extracting(Program::fingerprint)
                .doesNotHaveDuplicates()
                .doesNotContain(fingerprint);
    }

    @Test
    void fingerprintsAreTheSameInEveryProcess() {
        assertThat(trace(floats(2), Term::exp).fingerprint()).isEqualTo(7008902323473739107L);
    }

    @Test
    void aRowOfViewsReadsItsSourceOnce() {
        Program program =
                trace(floats(6), x -> x.reshape(2, 3).transpose(1, 0).reverse(0).slice(1, 1, 2));

        assertThat(operations(program)).containsExactly("view");
        assertThat(run(program, vector(0, 1, 2, 3, 4, 5)).toFloatArray()).containsExactly(5, 4, 3);
        assertThat(trace(floats(2, 3), x -> x.transpose(1, 0).transpose(1, 0)).nodes())
                .isEmpty();
    }

    @Test
    void aLoopKeepsOnlyWhatVariesInItsBody() {
        Program program = trace(
                floats(3),
                x -> x.trace()
                        .loop(3, List.of(x.scalar(0)), List.of(x), true, (carried, slices) -> {
                            Term sum = carried.getFirst().add(slices.getFirst());
                            return List.of(sum, sum.mul(x.reduce(Fold.MAX, 0).reshape()));
                        })
                        .orElseThrow()
                        .get(1));

        assertThat(operations(program)).containsExactly("reduce", "reshape", "loop");
        assertThat(run(program, vector(1, 2, 3))).isEqualTo(vector(18, 15, 9));
    }

    @Test
    void aLoopThatGrowsOrReadsItsStateIsDeclined() {
        Trace trace = new Trace(scope, Breaks.NONE);
        List<Term> state = List.of(trace.input(floats(1)));

        assertThat(trace.loop(
                        2, state, List.of(), false, (c, _) -> List.of(trace.concat(0, List.of(c.get(0), c.get(0))))))
                .isEmpty();
        assertThat(trace.loop(2, state, List.of(), false, (c, _) -> List.of(trace.constant(trace.read(c.get(0))))))
                .isEmpty();
    }
}
