package dev.tensite.core.reference;

import static dev.tensite.ElementType.BOOL;
import static dev.tensite.ElementType.FLOAT16;
import static dev.tensite.ElementType.FLOAT32;
import static dev.tensite.ElementType.INT32;
import static dev.tensite.ElementType.INT64;
import static dev.tensite.ElementType.INT8;
import static dev.tensite.ElementType.UINT64;
import static dev.tensite.core.reference.Evaluation.assertGives;
import static dev.tensite.core.reference.Evaluation.counting;
import static dev.tensite.core.reference.Evaluation.evaluate;
import static dev.tensite.core.reference.Evaluation.floats;
import static dev.tensite.core.reference.Evaluation.integers;
import static dev.tensite.core.reference.Evaluation.longs;
import static java.lang.Double.NEGATIVE_INFINITY;
import static java.lang.Double.NaN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tensite.BadRequestException;
import dev.tensite.ElementType;
import dev.tensite.Tensor;
import dev.tensite.TensorMemory;
import dev.tensite.TensorType;
import dev.tensite.program.Concat;
import dev.tensite.program.Conv;
import dev.tensite.program.Elementwise;
import dev.tensite.program.Fold;
import dev.tensite.program.Gather;
import dev.tensite.program.Ints;
import dev.tensite.program.Iota;
import dev.tensite.program.MatMul;
import dev.tensite.program.Pad;
import dev.tensite.program.Reduce;
import dev.tensite.program.Reshape;
import dev.tensite.program.Scan;
import dev.tensite.program.Scatter;
import dev.tensite.program.Sort;
import dev.tensite.program.View;
import dev.tensite.program.Window;
import dev.tensite.program.WindowReduce;
import dev.tensite.program.WrapIndex;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class StructureTest {
    private static final Tensor TWO_BY_THREE = counting(FLOAT32, 2, 3);

    @Test
    void reducesAnyAxes() {
        assertGives(floats(3, 5, 7).reshape(1, 3), new Reduce(Fold.SUM, Ints.of(0)), TWO_BY_THREE);
        assertGives(floats(0, 60).reshape(2, 1), new Reduce(Fold.PRODUCT, Ints.of(1)), TWO_BY_THREE);
        assertGives(longs(10, 18).reshape(1, 2, 1), new Reduce(Fold.SUM, Ints.of(0, 2)), counting(INT64, 2, 2, 2));
        assertGives(floats(NaN), new Reduce(Fold.MIN, Ints.of(0)), floats(1, NaN, 0));
        assertGives(integers(FLOAT16, 2050), new Reduce(Fold.SUM, Ints.of(0)), integers(FLOAT16, 2048, 1, 1));
    }

    @Test
    void emptyFoldsGiveTheirStart() {
        assertGives(floats(NEGATIVE_INFINITY), new Reduce(Fold.MAX, Ints.of(0)), floats());
        assertGives(integers(INT8, 127), new Reduce(Fold.MIN, Ints.of(0)), integers(INT8));
        assertGives(integers(INT8, -128), new Reduce(Fold.MAX, Ints.of(0)), integers(INT8));
        assertGives(integers(UINT64, -1), new Reduce(Fold.MIN, Ints.of(0)), integers(UINT64));
        assertGives(integers(BOOL, 1), new Reduce(Fold.MIN, Ints.of(0)), integers(BOOL));
        assertGives(floats(0, 0).reshape(2, 1), new MatMul(), counting(FLOAT32, 2, 0), counting(FLOAT32, 0, 1));
    }

    @Test
    void scansAlongAnyAxis() {
        assertGives(floats(0, 1, 3, 3, 7, 12).reshape(2, 3), new Scan(Fold.SUM, 1), TWO_BY_THREE);
        assertGives(floats(0, 1, 2, 3, 5, 7).reshape(2, 3), new Scan(Fold.SUM, 0), TWO_BY_THREE);
    }

    @Test
    void sortsStablyWithNanLargest() {
        Tensor line = floats(0, NaN, -1, -0.0, 5, NaN, -3);
        assertGives(longs(6, 2, 0, 3, 4, 1, 5), new Sort(0, false, 7), line);
        assertGives(longs(1, 5, 4, 0, 3), new Sort(0, true, 5), line);
        assertGives(longs(1), new Sort(0, true, 1), line);
        assertGives(longs(0), new Sort(0, true, 1), integers(UINT64, -1, 3));
        assertGives(
                longs(1, 0, 2, 2).reshape(2, 2),
                new Sort(0, false, 2),
                floats(9, 1, 2, 8, 3, 4).reshape(3, 2));
    }

    @Test
    void multipliesBroadcastBatches() {
        Tensor expected = floats(10, 13, 28, 40, 28, 31, 100, 112).reshape(2, 2, 2);
        assertGives(expected, new MatMul(), TWO_BY_THREE, counting(FLOAT32, 2, 3, 2));
    }

    @Test
    void multipliesAcrossTileEdges() {
        int rows = 65;
        int depth = 257;
        int columns = 1025;
        int[] expected = new int[rows * columns];
        for (int i = 0; i < expected.length; i++) {
            for (int k = 0; k < depth; k++) {
                expected[i] += (i / columns * depth + k) * (k * columns + i % columns);
            }
        }
        Tensor product = Tensor.of(expected, rows, columns);
        assertGives(product, new MatMul(), counting(INT32, rows, depth), counting(INT32, depth, columns));
    }

    @Test
    void convolvesWithPadsStridesDilationsAndGroups() {
        Window line = new Window(Ints.of(2), Ints.of(2), Ints.of(2), Ints.of(1), Ints.of(2));
        Tensor weights = floats(1, 10, 2, -1).reshape(2, 1, 2);
        Tensor expected = floats(10, 31, 3, -6, 4, 16).reshape(1, 2, 3);
        assertGives(expected, new Conv(line, 2), counting(FLOAT32, 1, 2, 5), weights);

        Window plane = new Window(Ints.of(2, 1), Ints.of(1, 1), Ints.of(1, 1), Ints.of(0, 0), Ints.of(0, 0));
        Tensor sums = floats(28, 34, 76, 82).reshape(2, 1, 1, 2);
        assertGives(sums, new Conv(plane, 1), counting(FLOAT32, 2, 2, 2, 2), counting(FLOAT32, 1, 2, 2, 1));
    }

    @Test
    void paddingTakesNoPartInAWindow() {
        Window window = new Window(Ints.of(2), Ints.of(1), Ints.of(1), Ints.of(2), Ints.of(1));
        assertGives(floats(NEGATIVE_INFINITY, -3, -2, -2), new WindowReduce(Fold.MAX, window), floats(-3, -2));
        assertGives(floats(1, -3, 6, -2), new WindowReduce(Fold.PRODUCT, window), floats(-3, -2));
    }

    @Test
    void viewsTransposeReverseAndBroadcast() {
        assertGives(floats(0, 3, 1, 4, 2, 5).reshape(3, 2), new View(Ints.of(3, 2), 0, Ints.of(1, 3)), TWO_BY_THREE);
        assertGives(floats(5, 3, 5, 3).reshape(2, 2), new View(Ints.of(2, 2), 5, Ints.of(0, -2)), TWO_BY_THREE);
        assertGives(floats(4).reshape(), new View(Ints.of(), 4, Ints.of()), TWO_BY_THREE);
    }

    @Test
    void transposesAcrossTileEdges() {
        long[] expected = new long[2 * 129 * 131];
        Arrays.setAll(expected, i -> 17_000 + i / (129 * 131) * 20_000L + i / 131 % 129 - i % 131 * 130L);
        View view = new View(Ints.of(2, 129, 131), 17_000, Ints.of(20_000, 1, -130));
        for (ElementType type : List.of(INT8, FLOAT16, FLOAT32, INT64)) {
            assertGives(Tensor.of(expected, 2, 129, 131).cast(type), view, counting(type, 40_000));
        }
    }

    @Test
    void joinsAndPads() {
        Tensor joined = floats(0, 1, 2, 8, 3, 4, 5, 9).reshape(2, 4);
        assertGives(
                joined,
                new Concat(1),
                TWO_BY_THREE,
                counting(FLOAT32, 2, 0),
                floats(8, 9).reshape(2, 1));
        Tensor padded = floats(7, 7, 7, 0, 1, 7).reshape(2, 3);
        assertGives(padded, new Pad(Ints.of(1, 0), Ints.of(0, 1)), counting(FLOAT32, 1, 2), Tensor.scalar(7f));
    }

    @Test
    void followsNegativeIndices() {
        assertGives(longs(0, 1, 2), new Iota(3));
        assertGives(longs(2, 0), new WrapIndex(3), longs(-1, -3));
        assertGives(floats(2, 0, 5, 3).reshape(2, 2), new Gather(1), TWO_BY_THREE, longs(-1, 0));
        Tensor indices = longs(-1, 0, 2);
        assertGives(floats(6, 2, 7), new Scatter(Optional.empty()), floats(1, 2, 3), indices, floats(5, 6, 7));
        assertGives(floats(7, 2, 15), new Scatter(Optional.of(Fold.SUM)), floats(1, 2, 3), indices, floats(5, 6, 7));
    }

    @Test
    void anIndexOutOfRangeNamesTheNode() {
        assertThatThrownBy(() -> evaluate(new Gather(0), TensorType.of(FLOAT32, 1, 3), TWO_BY_THREE, longs(1L << 32)))
                .isInstanceOf(BadRequestException.class)
                .hasMessageStartingWith("node 7: index 4294967296 is out of range");
    }

    @Test
    void resultsNeverShareMemoryWithOperands() {
        Tensor flat = evaluate(new Reshape(Ints.of(6)), TensorType.of(FLOAT32, 6), TWO_BY_THREE);
        Tensor same = evaluate(new Elementwise.Cast(FLOAT32), TWO_BY_THREE.type(), TWO_BY_THREE);
        MemorySegment operand = TensorMemory.view(TWO_BY_THREE);
        assertThat(TensorMemory.view(flat).asOverlappingSlice(operand)).isEmpty();
        assertThat(TensorMemory.view(same).asOverlappingSlice(operand)).isEmpty();
    }
}
