package dev.tensite.cpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensite.ElementType;
import dev.tensite.Tensor;
import dev.tensite.core.trace.Term;
import dev.tensite.cpu.kernel.Kernels;
import dev.tensite.program.Elementwise.Unary;
import dev.tensite.site.CallContext;
import java.util.List;
import java.util.Random;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Elementwise steps that are joined into one kernel, and functions at the ends of their ranges. */
class ElementwiseTest {
    private static final float[] AWKWARD = {
        0,
        -0f,
        1,
        -1,
        0.5f,
        -0.5f,
        1.5f,
        2.5f,
        -2.5f,
        1e-42f,
        1e-30f,
        -1e-9f,
        6,
        300,
        -300,
        3e38f,
        -3e38f,
        Float.NaN,
        Float.POSITIVE_INFINITY,
        Float.NEGATIVE_INFINITY
    };

    private static Example example(Function<Term, List<Term>> steps) {
        Random random = new Random(1);
        float[] values = Example.gaussian(random, 160).toFloatArray();
        for (int i = 0; i < values.length; i++) {
            values[i] = i < AWKWARD.length ? AWKWARD[i] : Math.scalb(values[i], i % 16 - 10);
        }
        return Example.of(random, Tensor.of(values, values.length), (x, _) -> steps.apply(x));
    }

    private static CpuSite site(int bits) throws ReflectiveOperationException {
        return new CpuSite(bits == 0 ? Kernels.plain() : Kernels.cold(Widths.of(bits)));
    }

    private static Term quantised(Term x, double scale, int zero, ElementType type) {
        int least = type.isUnsigned() ? 0 : Byte.MIN_VALUE;
        return x.div(scale)
                .map(Unary.ROUND)
                .add(zero)
                .max(least)
                .min(least + 255)
                .cast(type);
    }

    private static Term restored(Term bytes, double scale, int zero) {
        return bytes.cast(ElementType.FLOAT32).sub(zero).mul(scale);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 128, 256, 512})
    void joinedStepsGiveTheVerySameResults(int bits) throws ReflectiveOperationException {
        try (CpuSite site = site(bits)) {
            example(x -> List.of(
                            quantised(x, 1, 7, ElementType.INT8),
                            quantised(x, -0.1, 3, ElementType.UINT8),
                            quantised(x.max(4).min(3), 0.1, 3, ElementType.UINT8),
                            quantised(x.max(90), 0.1, 3, ElementType.UINT8),
                            restored(quantised(x, 0.03, -5, ElementType.INT8), 0.03, -5),
                            restored(quantised(x.max(0).min(6), 0.1, 20, ElementType.UINT8), 0.2, 11),
                            x.lessThan(x.scalar(0)).select(x.mul(0.1), x),
                            x.mul(x.mul(1.0 / 6).add(0.5).max(0).min(1))))
                    .assertAgrees(site, 0);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 128, 256, 512})
    void transposedAndRepeatedOperandsAreLoadedExactly(int bits) throws ReflectiveOperationException {
        try (CpuSite site = site(bits)) {
            Example.of(
                            2,
                            new int[] {2, 130, 37},
                            (x, source) -> List.of(x.transpose(0, 2, 1), x.mul(source.weight(130, 1))))
                    .assertAgrees(site, 0);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {128, 256, 512})
    void logarithmsAndExpm1KeepTheirRelativeAccuracy(int bits) throws ReflectiveOperationException {
        Example example = example(x -> List.of(x.log(), x.map(Unary.LOG1P), x.map(Unary.EXPM1)));
        List<DoubleUnaryOperator> exact = List.of(Math::log, Math::log1p, Math::expm1);
        try (CpuSite site = site(bits)) {
            List<Tensor> results = example.runOn(site, CallContext.unobserved());
            float[] values = example.inputs().getFirst().toFloatArray();
            for (int function = 0; function < exact.size(); function++) {
                float[] got = results.get(function).toFloatArray();
                for (int i = 0; i < values.length; i++) {
                    float wanted = (float) exact.get(function).applyAsDouble(values[i]);
                    assertThat(Float.compare(got[i], wanted) == 0 || Math.abs(got[i] / wanted - 1) < 1e-6)
                            .as("function %d of %s is %s, not %s", function, values[i], wanted, got[i])
                            .isTrue();
                }
            }
        }
    }
}
