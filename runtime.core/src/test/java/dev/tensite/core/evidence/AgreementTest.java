package dev.tensite.core.evidence;

import static dev.tensite.core.evidence.Agreement.Level.AGREES;
import static dev.tensite.core.evidence.Agreement.Level.DIVERGES;
import static dev.tensite.core.evidence.Agreement.Level.DOUBTFUL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tensite.ElementType;
import dev.tensite.Tensor;
import dev.tensite.core.testing.Fixtures;
import dev.tensite.core.trace.Term;
import dev.tensite.core.trace.Trace;
import dev.tensite.core.trace.WeightScope;
import dev.tensite.program.Elementwise;
import dev.tensite.program.Fold;
import dev.tensite.program.Program;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

class AgreementTest {
    private static final int WIDTH = 100;
    private static final Tensor VALUES = Fixtures.random(1, 100, WIDTH);

    private static Term stepped(Term x) {
        return x.exp().map(Elementwise.Unary.ROUND).mul(0.1);
    }

    private interface Change {
        float of(int position, float value);
    }

    private static Agreement.Level level(UnaryOperator<Term> steps, Tensor expected, Tensor actual) {
        Program program = Trace.program(
                new WeightScope("test"),
                List.of(VALUES.type()),
                (_, inputs) -> List.of(steps.apply(inputs.getFirst())));
        return Agreement.of(program, List.of(expected), List.of(actual)).level();
    }

    private static Tensor changed(Change change) {
        float[] values = VALUES.toFloatArray();
        for (int i = 0; i < values.length; i++) {
            values[i] = change.of(i, values[i]);
        }
        return Tensor.of(values, VALUES.shape());
    }

    @Test
    void smoothProgramsAreHeldToEachElement() {
        assertThat(level(Term::exp, VALUES, changed((_, value) -> value + 5e-5f)))
                .isEqualTo(AGREES);
        assertThat(level(Term::exp, VALUES, changed((i, value) -> i == 9999 ? value + 0.01f : value)))
                .isEqualTo(DIVERGES);
    }

    @Test
    void nanEqualsOnlyNanAndInfinityOnlyItself() {
        Tensor odd = Tensor.of(new float[] {Float.NaN, Float.POSITIVE_INFINITY, 1});
        Tensor close = Tensor.of(new float[] {Float.intBitsToFloat(-1), Float.POSITIVE_INFINITY, 1.0001f});
        assertThat(level(Term::exp, odd, close)).isEqualTo(AGREES);
        assertThat(level(Term::exp, odd, Tensor.of(new float[] {0, Float.POSITIVE_INFINITY, 1})))
                .isEqualTo(DIVERGES);
        assertThat(level(Term::exp, odd, Tensor.of(new float[] {Float.NaN, Float.MAX_VALUE, 1})))
                .isEqualTo(DIVERGES);
        assertThat(level(AgreementTest::stepped, VALUES, changed((i, value) -> i < 3 ? Float.NaN : value)))
                .isEqualTo(DIVERGES);
    }

    @Test
    void aMaskDoesNotHideItsNeighboursErrors() {
        assertThat(level(Term::exp, Tensor.of(new float[] {-3e38f, 1}), Tensor.of(new float[] {-3e38f, 2})))
                .isEqualTo(DIVERGES);
    }

    @Test
    void integersAreExact() {
        UnaryOperator<Term> integers = x -> x.cast(ElementType.INT64).add(1);
        assertThat(level(integers, Tensor.scalar(1L << 60), Tensor.scalar((1L << 60) + 1)))
                .isEqualTo(DIVERGES);
    }

    @Test
    void behindAStepNormsDecide() {
        Tensor noisy = changed((i, value) -> value + (i % 2 == 0 ? 0.1f : -0.1f) * (i < WIDTH ? 4.5f : 1));
        assertThat(level(AgreementTest::stepped, VALUES, noisy)).isEqualTo(AGREES);
        assertThat(level(Term::exp, VALUES, noisy)).isEqualTo(DIVERGES);
        assertThat(level(AgreementTest::stepped, VALUES, changed((_, value) -> 2 * value)))
                .isEqualTo(DIVERGES);
        assertThat(level(AgreementTest::stepped, VALUES, changed((i, value) -> i < WIDTH ? 0 : value)))
                .isEqualTo(DIVERGES);
    }

    @Test
    void aStepOnExactValuesLoosensNothing() {
        UnaryOperator<Term> masked = x -> x.lessThan(x.scalar(0)).select(x, x.exp());
        assertThat(level(masked, VALUES, changed((_, value) -> value * 1.05f))).isEqualTo(DIVERGES);
    }

    @Test
    void aSelectWhoseBranchesMeetIsNoStep() {
        List<UnaryOperator<Term>> continuous = List.of(
                x -> x.lessThan(x.scalar(0)).select(x.mul(0.01), x),
                x -> x.lessThan(x.scalar(0)).select(x.mul(x.reduce(Fold.SUM, 1)), x),
                x -> x.lessThan(x.scalar(0))
                        .select(x.map(Elementwise.Unary.EXPM1).mul(1.7), x),
                x -> x.scalar(0).lessThan(x).select(x, x.div(2).exp().sub(1).mul(2)),
                x -> x.atMost(x.scalar(6)).not().select(x.scalar(6), x),
                x -> x.scalar(20).lessThan(x).select(x, x.exp().add(1).log()));
        Tensor tenthOff = changed((_, value) -> value * 1.1f);
        assertThat(continuous)
                .allSatisfy(select -> assertThat(level(x -> select.apply(x.log()), VALUES, tenthOff))
                        .isEqualTo(DIVERGES));
    }

    @Test
    void aSelectThatJumpsOrFollowsAStepIsOne() {
        List<UnaryOperator<Term>> jumping = List.of(
                x -> x.scalar(1).lessThan(x).select(x, x.scalar(0)),
                x -> x.lessThan(x.scalar(0)).select(x.exp(), x),
                x -> x.lessThan(x.scalar(1)).select(x.mul(0.01), x),
                x -> x.lessThan(x.scalar(0)).select(x.scalar(1).div(x), x),
                x -> x.lessThan(x.exp()).select(x.mul(0.01), x),
                x -> x.lessThan(x.scalar(0)).select(x.mul(stepped(x)), x));
        Tensor tenthOff = changed((_, value) -> value * 1.1f);
        assertThat(jumping)
                .allSatisfy(select -> assertThat(level(x -> select.apply(x.log()), VALUES, tenthOff))
                        .isEqualTo(AGREES));
    }

    @Test
    void aLoneFlippedIndexIsDoubtfulAndManyDiverge() {
        UnaryOperator<Term> best = x -> x.exp().argSort(1, true, 1);
        assertThat(level(best, Tensor.scalar(3), Tensor.scalar(7))).isEqualTo(DOUBTFUL);
        assertThat(level(best, Tensor.of(new int[] {1, 2, 3}), Tensor.of(new int[] {2, 4, 6})))
                .isEqualTo(DIVERGES);
    }
}
