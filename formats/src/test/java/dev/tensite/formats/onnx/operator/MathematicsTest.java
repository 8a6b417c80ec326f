package dev.tensite.formats.onnx.operator;

import static dev.tensite.formats.onnx.testing.OneNode.op;
import static dev.tensite.formats.onnx.testing.Tensors.assertClose;
import static dev.tensite.formats.onnx.testing.Tensors.bools;
import static dev.tensite.formats.onnx.testing.Tensors.counting;
import static dev.tensite.formats.onnx.testing.Tensors.floats;
import static dev.tensite.formats.onnx.testing.Tensors.longs;
import static java.lang.Double.NEGATIVE_INFINITY;
import static java.lang.Double.NaN;
import static java.lang.Double.POSITIVE_INFINITY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tensite.ElementType;
import dev.tensite.Tensor;
import dev.tensite.TensorType;
import dev.tensite.formats.onnx.testing.Tensors;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import org.junit.jupiter.api.Test;

/** Elementwise operators, reductions and products, where their meanings are easiest to get wrong. */
class MathematicsTest {
    private static final Tensor AWKWARD =
            floats(0, 1e-20, -1e-5, 0.5, -0.999, 1, -1, 1.001, -3, 20, 89, -89, 1e30, -1e30, POSITIVE_INFINITY, NaN);

    private static void assertFunction(String operator, DoubleUnaryOperator exact) {
        assertClose(
                op(operator, 22).run(AWKWARD),
                floats(Arrays.stream(Tensors.values(AWKWARD)).map(exact).toArray()));
    }

    @Test
    void derivedFunctionsKeepTheirPrecisionAtTheExtremes() {
        assertFunction("Asin", Math::asin);
        assertFunction("Acos", Math::acos);
        assertFunction("Tan", Math::tan);
        assertFunction("Sinh", Math::sinh);
        assertFunction("Cosh", Math::cosh);
        assertFunction(
                "Asinh", x -> Math.abs(x) < 1e-4 ? x : Math.copySign(Math.log(Math.abs(x) + Math.hypot(x, 1)), x));
        assertFunction("Acosh", x -> x < 1 ? NaN : Math.log(x + Math.sqrt(x * x - 1)));
        assertFunction("Atanh", x -> Math.abs(x) < 1e-4 ? x : 0.5 * Math.log((1 + x) / (1 - x)));
        assertFunction("Softplus", x -> x > 50 ? x : Math.log1p(Math.exp(x)));
        assertFunction("Elu", x -> x < 0 ? Math.expm1(x) : x);
        assertFunction("Ceil", Math::ceil);
        assertFunction("Sign", Math::signum);
    }

    @Test
    void softmaxFollowsItsOpset() {
        Tensor zeros = Tensor.zeros(TensorType.of(ElementType.FLOAT32, 2, 3, 4));
        assertThat(op("Softmax", 11).run(zeros).toFloatArray()).containsOnly(1f / 12);
        assertThat(op("Softmax", 13).run(zeros).toFloatArray()).containsOnly(1f / 4);
        assertThat(op("LogSoftmax", 11).run(zeros).toFloatArray()).containsOnly((float) -Math.log(12));
        assertThat(op("Hardmax", 11).run(counting(1, 2, 2)))
                .isEqualTo(floats(0, 0, 0, 1).reshape(1, 2, 2));
        assertThat(op("Hardmax", 13).run(counting(1, 2, 2)))
                .isEqualTo(floats(0, 1, 0, 1).reshape(1, 2, 2));
    }

    @Test
    void sixteenBitFloatsAreRoundedOnce() {
        for (ElementType type : List.of(ElementType.FLOAT16, ElementType.BFLOAT16)) {
            Tensor x = floats(-3.3, -0.7, 0.01, 1.9, 300).cast(type);
            for (String operator :
                    List.of("Mish", "Softsign", "Selu", "Asinh", "LogSoftmax", "ReduceL2", "HardSwish")) {
                Tensor expected =
                        op(operator, 22).run(x.cast(ElementType.FLOAT32)).cast(type);
                assertThat(op(operator, 22).run(x)).as(operator).isEqualTo(expected);
            }
        }
    }

    @Test
    void moduloTakesTheDivisorsSignUnlessItIsFmod() {
        assertThat(op("Mod", 13).run(longs(-7, 7, -6, 7), longs(3, -3, 3, 3))).isEqualTo(longs(2, -2, 0, 1));
        assertThat(op("Mod", 13).with("fmod", 1).run(floats(-7, 7), floats(3, -3)))
                .isEqualTo(floats(-1, 1));
    }

    @Test
    void aPowerHasItsBasesType() {
        assertThat(op("Pow", 15).run(longs(3), Tensor.of(new int[] {39}))).isEqualTo(longs(4_052_555_153_018_976_267L));
        assertThat(op("Pow", 15).run(longs(10), floats(0.5))).isEqualTo(longs(3));
        assertThat(op("Pow", 15).run(floats(-2), longs(3))).isEqualTo(floats(-8));
    }

    @Test
    void earlyOpsetsPlaceTheSecondOperandByAnAxis() {
        Tensor sum = op("Add", 6).with("broadcast", 1).with("axis", 0).run(counting(2, 2), floats(10, 20));
        assertThat(sum).isEqualTo(floats(10, 11, 22, 23).reshape(2, 2));
    }

    @Test
    void clipTakesAttributesOrInputsAndItsUpperBoundWins() {
        assertThat(op("Clip", 6).with("max", 1f).run(floats(-5, 5))).isEqualTo(floats(-5, 1));
        assertThat(op("Clip", 13).run(longs(0, 9), Tensor.scalar(5L), Tensor.scalar(2L)))
                .isEqualTo(longs(2, 2));
    }

    @Test
    void comparisonsAndBits() {
        Tensor special = floats(NEGATIVE_INFINITY, NaN, POSITIVE_INFINITY);
        assertThat(op("IsInf", 20).with("detect_negative", 0).run(special)).isEqualTo(bools(false, false, true));
        assertThat(op("IsNaN", 20).run(special)).isEqualTo(bools(false, true, false));
        assertThat(op("GreaterOrEqual", 16).run(special, floats(0))).isEqualTo(bools(false, false, true));
        Tensor top = longs(Long.MIN_VALUE).cast(ElementType.UINT64);
        Tensor shifted =
                op("BitShift", 11).with("direction", "RIGHT").run(top, longs(62).cast(ElementType.UINT64));
        assertThat(shifted.toLongArray()).containsExactly(2);
    }

    @Test
    void noAxesMeanAllAxesUnlessAskedOtherwise() {
        assertThat(op("ReduceSumSquare", 18).with("keepdims", 0).run(floats(1, 2)))
                .isEqualTo(Tensor.scalar(5f));
        assertThat(op("ReduceSumSquare", 18).with("noop_with_empty_axes", 1).run(floats(1, 2), longs()))
                .isEqualTo(floats(1, 4));
        assertThat(op("ReduceMax", 20).run(floats())).isEqualTo(floats(NEGATIVE_INFINITY));
        assertThat(op("ReduceMin", 20).run(bools(true, false))).isEqualTo(bools(false));
    }

    @Test
    void logSumExpDoesNotOverflow() {
        Tensor rows = floats(1000, 1000, NEGATIVE_INFINITY, NEGATIVE_INFINITY, 0, POSITIVE_INFINITY)
                .reshape(3, 2);
        Tensor result = op("ReduceLogSumExp", 13)
                .with("axes", new int[] {1})
                .with("keepdims", 0)
                .run(rows);
        assertClose(result, floats(1000 + Math.log(2), NEGATIVE_INFINITY, POSITIVE_INFINITY));
    }

    @Test
    void tiesGoToTheFirstOrTheLastPosition() {
        assertThat(op("ArgMax", 13).run(floats(1, 5, 5, 1))).isEqualTo(longs(1));
        assertThat(op("ArgMin", 13).with("select_last_index", 1).run(floats(1, 5, 1, 5)))
                .isEqualTo(longs(2));
    }

    @Test
    void notANumberIsBothTheLargestAndTheSmallest() {
        assertThat(op("ArgMax", 13).run(floats(1, Double.NaN, 3))).isEqualTo(longs(1));
        assertThat(op("ArgMin", 13).run(floats(1, Double.NaN, 0))).isEqualTo(longs(1));
    }

    @Test
    void products() {
        Tensor result = op("Gemm", 13)
                .with("transA", 1)
                .with("alpha", 2f)
                .with("beta", 0.5f)
                .run(counting(2, 1), counting(2, 2), floats(2, 4));
        assertThat(result).isEqualTo(floats(5, 8).reshape(1, 2));
        assertThat(op("Gemm", 13).with("alpha", 0.5f).run(longs(3).reshape(1, 1), longs(4).reshape(1, 1)))
                .isEqualTo(longs(6).reshape(1, 1));
        assertThat(op("MatMul", 13).run(counting(3), counting(3))).isEqualTo(Tensor.scalar(5f));
    }
}
