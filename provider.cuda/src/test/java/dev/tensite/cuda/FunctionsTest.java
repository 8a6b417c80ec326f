package dev.tensite.cuda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.tensite.ElementType;
import dev.tensite.Tensor;
import dev.tensite.program.Elementwise;
import dev.tensite.program.Elementwise.Binary;
import dev.tensite.program.Elementwise.Unary;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.DoubleSupplier;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The elementary functions over their whole range, far more densely than the conformance table tries them. */
class FunctionsTest extends KernelTestBase {
    private static final int POINTS = 10_000;
    private static final double EPSILONS = 3;

    private final Random random = new Random(7);

    static List<ElementType> types() {
        return List.of(ElementType.FLOAT32, ElementType.FLOAT64);
    }

    @ParameterizedTest
    @MethodSource("types")
    void areWithinThreeEpsilons(ElementType type) {
        start(H100);
        int range = type == ElementType.FLOAT32 ? 150 : 1075;
        Tensor moderate = draw(type, () -> Math.scalb(random.nextDouble(-1, 1), random.nextInt(-3, 11)));
        Tensor anySize = draw(type, () -> Math.scalb(random.nextDouble(-1, 1), random.nextInt(-range, range)));
        Set<Unary> functions = EnumSet.range(Unary.EXP, Unary.SIGMOID);
        // The reference's own double erf is up to three epsilons off, so that one has a test against exact values.
        functions.removeIf(function -> function == Unary.ERF && type == ElementType.FLOAT64);
        for (Unary function : functions) {
            assertAccurate(function, moderate);
            assertAccurate(function, anySize);
        }
        assertAccurate(Binary.POW, draw(type, () -> random.nextDouble(0.5, 2)), moderate);
        assertAccurate(Binary.POW, anySize, draw(type, () -> random.nextInt(-8, 8) / 4.0));
    }

    @Test
    void theErrorFunctionOfDoublesIsWithinTwoEpsilonsOfItsSeries() {
        start(H100);
        double[] points = random.doubles(400, -6.5, 6.5).toArray();
        double[] got =
                doubles(run(new Network().trace(in -> List.of(in.getFirst().map(Unary.ERF)), Tensor.of(points)))
                        .getFirst());
        for (int i = 0; i < points.length; i++) {
            double wanted = exactErf(points[i]);
            assertThat(got[i]).as("erf of %s", points[i]).isCloseTo(wanted, within(0x1p-51 * Math.abs(wanted)));
        }
    }

    /** Taylor's series, with digits to spare for its cancellation. */
    private static double exactErf(double x) {
        MathContext digits = new MathContext(50);
        BigDecimal factor = new BigDecimal(x).pow(2).negate(digits);
        BigDecimal term = new BigDecimal(x);
        BigDecimal sum = BigDecimal.ZERO;
        for (int n = 0; n < 180; n++) {
            sum = sum.add(term.divide(BigDecimal.valueOf(2L * n + 1), digits), digits);
            term = term.multiply(factor).divide(BigDecimal.valueOf(n + 1L), digits);
        }
        return sum.multiply(new BigDecimal("1.12837916709551257389615890312")).doubleValue();
    }

    private static Tensor draw(ElementType type, DoubleSupplier number) {
        return Tensor.of(DoubleStream.generate(number).limit(POINTS).toArray()).cast(type);
    }

    private void assertAccurate(Elementwise function, Tensor... operands) {
        Network.Example example =
                new Network().trace(inputs -> List.of(inputs.getFirst().trace().apply(function, inputs)), operands);
        double[] wanted = doubles(example.expected().getFirst());
        double[] got = doubles(run(example).getFirst());
        boolean single = operands[0].elementType() == ElementType.FLOAT32;
        for (int i = 0; i < POINTS; i++) {
            double allowed = single
                    ? EPSILONS * (0x1p-23 * Math.abs(wanted[i]) + Float.MIN_VALUE)
                    : EPSILONS * (0x1p-52 * Math.abs(wanted[i]) + Double.MIN_VALUE);
            boolean close = Double.isFinite(wanted[i]) && Math.abs(got[i] - wanted[i]) <= allowed;
            if (!close) {
                assertThat(Double.valueOf(got[i]))
                        .as("%s of %s", function, doubles(operands[0])[i])
                        .isEqualTo(Double.valueOf(wanted[i]));
            }
        }
    }
}
