package dev.tensite.core.reference;

import static dev.tensite.ElementType.BFLOAT16;
import static dev.tensite.ElementType.BOOL;
import static dev.tensite.ElementType.FLOAT16;
import static dev.tensite.ElementType.FLOAT32;
import static dev.tensite.ElementType.INT32;
import static dev.tensite.ElementType.INT8;
import static dev.tensite.ElementType.UINT64;
import static dev.tensite.ElementType.UINT8;
import static dev.tensite.core.reference.Evaluation.assertGives;
import static dev.tensite.core.reference.Evaluation.counting;
import static dev.tensite.core.reference.Evaluation.evaluate;
import static dev.tensite.core.reference.Evaluation.floats;
import static dev.tensite.core.reference.Evaluation.integers;
import static dev.tensite.core.reference.Evaluation.longs;
import static java.lang.Double.NEGATIVE_INFINITY;
import static java.lang.Double.NaN;
import static java.lang.Double.POSITIVE_INFINITY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.tensite.Tensor;
import dev.tensite.TensorType;
import dev.tensite.program.Elementwise;
import dev.tensite.program.Elementwise.Binary;
import dev.tensite.program.Elementwise.Compare;
import dev.tensite.program.Elementwise.Unary;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class PointwiseTest {
    @Test
    void roundsTiesToEven() {
        assertGives(floats(0, 2, 2, -2, -0.0), Unary.ROUND, floats(0.5, 1.5, 2.5, -2.5, -0.25));
    }

    @Test
    void sigmoidSaturatesWithoutOverflow() {
        assertGives(floats(0, 0.5, 1, NaN), Unary.SIGMOID, floats(-1000, 0, 1000, NaN));
    }

    @Test
    void erfHasDoublePrecision() {
        double[][] known = {
            {1e-10, 1.1283791670955126e-10},
            {0.5, 0.5204998778130465},
            {-1, -0.8427007929497149},
            {1.999, 0.9953015566513705},
            {2, 0.9953222650189527},
            {-3, -0.9999779095030014},
            {5, 0.9999999999984626},
            {POSITIVE_INFINITY, 1}
        };
        for (double[] pair : known) {
            assertThat(ErrorFunction.erf(pair[0])).isCloseTo(pair[1], within(4 * Math.ulp(pair[1])));
        }
        assertThat(ErrorFunction.erf(NaN)).isNaN();
    }

    @Test
    void floatEdgeCasesFollowC() {
        assertGives(floats(1, 1, 1, NaN), Binary.POW, floats(1, -1, NaN, -8), floats(NaN, NEGATIVE_INFINITY, 0, 0.5));
        assertGives(floats(-1, 1, NaN), Binary.REM, floats(-7, 7, 1), floats(3, -3, 0));
        assertGives(floats(NaN, NaN, 2), Binary.MAX, floats(NaN, 1, 2), floats(1, NaN, 1));
        assertGives(integers(BOOL, 0, 0, 1), Compare.LESS_EQUAL, floats(NaN, 1, 0), floats(NaN, NaN, -0.0));
    }

    @Test
    void halfTypesRoundEachResultToEven() {
        assertGives(
                floats(2048, 2052, POSITIVE_INFINITY).cast(FLOAT16),
                Binary.ADD,
                floats(2048, 2050, 65504).cast(FLOAT16),
                floats(1, 1, 16).cast(FLOAT16));
        assertGives(integers(BFLOAT16, 256, 260), Binary.ADD, integers(BFLOAT16, 256, 258), integers(BFLOAT16, 1));
    }

    @Test
    void integersWrapAndNeverTrap() {
        assertGives(integers(INT8, -128, 5), Unary.ABS, integers(INT8, -128, -5));
        assertGives(integers(UINT8, 44), Binary.ADD, integers(UINT8, 200), integers(UINT8, 100));
        assertGives(integers(INT8, -2, 0, -128), Binary.DIV, integers(INT8, -7, 7, -128), integers(INT8, 3, 0, -1));
        assertGives(longs(-1, 0, 0), Binary.REM, longs(-7, 7, Long.MIN_VALUE), longs(3, 0, -1));
        assertGives(
                longs(81, 0, 0, 1, -1, 1, 1),
                Binary.POW,
                longs(3, 2, 0, 1, -1, -1, 0),
                longs(4, -1, -1, -5, -3, -2, 0));
    }

    @Test
    void uint64IsUnsigned() {
        Tensor largest = integers(UINT64, -1);
        assertGives(integers(UINT64, Long.MAX_VALUE), Binary.DIV, largest, integers(UINT64, 2));
        assertGives(integers(UINT64, 5), Binary.REM, largest, integers(UINT64, 10));
        assertGives(largest, Binary.MAX, largest, integers(UINT64, 1));
        assertGives(largest, Unary.ABS, largest);
        assertGives(integers(BOOL, 0), Compare.LESS, largest, integers(UINT64, 1));
        assertGives(integers(UINT64, 1), Binary.SHIFT_RIGHT, largest, integers(UINT64, 63));
    }

    @Test
    void farShiftsDropEveryBit() {
        assertGives(integers(INT32, 0, 0, 6), Binary.SHIFT_LEFT, integers(INT32, 3), integers(INT32, 64, -1, 1));
        assertGives(integers(INT8, -1, -1, -4), Binary.SHIFT_RIGHT, integers(INT8, -8), integers(INT8, 64, -1, 1));
        assertGives(integers(UINT8, 0, 127), Binary.SHIFT_RIGHT, integers(UINT8, 255), integers(UINT8, 8, 1));
    }

    @Test
    void notFlipsABoolOrEveryBit() {
        assertGives(integers(BOOL, 1, 0), Unary.NOT, integers(BOOL, 0, 1));
        assertGives(integers(INT8, -6, 0), Unary.NOT, integers(INT8, 5, -1));
    }

    @Test
    void selectBroadcastsAndKeepsBits() {
        Tensor payload = evaluate(new Elementwise.Bitcast(FLOAT32), TensorType.of(FLOAT32), Tensor.scalar(0x7F800001));
        Tensor condition = integers(BOOL, 1, 0).reshape(2, 1);
        Tensor chosen =
                evaluate(new Elementwise.Select(), TensorType.of(FLOAT32, 2, 2), condition, payload, floats(0, 1));
        Tensor bits = integers(INT32, 0x7F800001, 0x7F800001, 0, 0x3F800000).reshape(2, 2);
        assertGives(bits, new Elementwise.Bitcast(INT32), chosen);
    }

    @Test
    void broadcastsAcrossBlockEdges() {
        for (int columns : new int[] {1, 3, 17, 1023, 1025}) {
            long[] expected = new long[2 * 5 * columns];
            Arrays.setAll(expected, i -> i / (5L * columns) * columns + i % columns + i / columns % 5);
            Tensor sums = Tensor.of(expected, 2, 5, columns).cast(FLOAT32);
            assertGives(sums, Binary.ADD, counting(FLOAT32, 2, 1, columns), counting(FLOAT32, 5, 1));
        }
    }

    @Test
    void emptyOperandsGiveEmptyResults() {
        assertGives(counting(FLOAT32, 0, 4), Binary.MUL, counting(FLOAT32, 0, 1), counting(FLOAT32, 4));
    }
}
