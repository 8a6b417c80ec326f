package dev.tensite.formats.onnx.operator;

import static dev.tensite.formats.onnx.testing.OneNode.op;
import static dev.tensite.formats.onnx.testing.Tensors.bools;
import static dev.tensite.formats.onnx.testing.Tensors.counting;
import static dev.tensite.formats.onnx.testing.Tensors.floats;
import static dev.tensite.formats.onnx.testing.Tensors.longs;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tensite.BadRequestException;
import dev.tensite.ElementType;
import dev.tensite.LimitExceededException;
import dev.tensite.Tensor;
import dev.tensite.UnsupportedException;
import org.junit.jupiter.api.Test;

/** Operators that make, move or reinterpret elements without arithmetic. */
class MovementTest {
    @Test
    void anEmptyTensorFlowsThroughWithTheRightShape() {
        Tensor empty = counting(0, 4);
        assertThat(op("Relu", 14).run(empty).shape()).containsExactly(0, 4);
        assertThat(op("Softmax", 13).run(empty).shape()).containsExactly(0, 4);
        assertThat(op("Add", 14).run(empty, counting(4)).shape()).containsExactly(0, 4);
        assertThat(op("MatMul", 13).run(empty, counting(4, 3)).shape()).containsExactly(0, 3);
        assertThat(op("Transpose", 13).run(empty).shape()).containsExactly(4, 0);
        assertThat(op("Flatten", 13).run(empty).shape()).containsExactly(0, 4);
        assertThat(op("Reshape", 14).run(empty, longs(0, 2, -1)).shape()).containsExactly(0, 2, 2);
        assertThat(op("Reshape", 14).run(empty, longs(-1, 2)).shape()).containsExactly(0, 2);
        assertThat(op("Slice", 13)
                        .run(empty, longs(-1), longs(-9), longs(0), longs(-1))
                        .shape())
                .containsExactly(0, 4);
        assertThat(op("ReduceSum", 13).run(empty, longs(0)))
                .isEqualTo(floats(0, 0, 0, 0).reshape(1, 4));
        assertThat(op("Concat", 13).with("axis", 0).run(empty, counting(1, 4))).isEqualTo(counting(1, 4));
    }

    @Test
    void gatherCountsFromTheEndAndNamesItselfWhenOutOfRange() {
        assertThat(op("Gather", 13).run(counting(3), Tensor.of(new int[] {-1, 0})))
                .isEqualTo(floats(2, 0));
        for (long index : new long[] {3, -4}) {
            assertThatThrownBy(() -> op("Gather", 13).run(counting(3), longs(index)))
                    .isInstanceOf(BadRequestException.class)
                    .hasMessageContainingAll("Gather node \"tested\"", Long.toString(index));
        }
    }

    @Test
    void reshapeCopiesZerosUnlessTheyAreAllowed() {
        assertThat(op("Reshape", 14).run(counting(2, 6), longs(0, -1, 2))).isEqualTo(counting(2, 3, 2));
        assertThat(op("Reshape", 14)
                        .with("allowzero", 1)
                        .run(counting(3, 0), longs(0, 5))
                        .shape())
                .containsExactly(0, 5);
        assertThatThrownBy(() -> op("Reshape", 14).run(counting(6), longs(-1, -1)))
                .isInstanceOf(BadRequestException.class);
    }

    @Test
    void axesMovedFromAttributesToInputs() {
        assertThat(op("Unsqueeze", 11).with("axes", new int[] {-1, 0}).run(counting(2)))
                .isEqualTo(counting(1, 2, 1));
        assertThat(op("Unsqueeze", 13).run(counting(2), longs(2, 0))).isEqualTo(counting(1, 2, 1));
        assertThat(op("Squeeze", 13).run(counting(1, 2, 1), longs(-1))).isEqualTo(counting(1, 2));
        assertThat(op("Squeeze", 13).run(counting(1, 2, 1))).isEqualTo(counting(2));
        assertThat(op("Slice", 9)
                        .with("starts", new int[] {1})
                        .with("ends", new int[] {-1})
                        .run(counting(4)))
                .isEqualTo(floats(1, 2));
    }

    @Test
    void sliceClampsExtremeBoundsAndSteps() {
        Tensor x = counting(5);
        assertThat(op("Slice", 13).run(x, longs(Long.MAX_VALUE), longs(Long.MIN_VALUE), null, longs(-2)))
                .isEqualTo(floats(4, 2, 0));
        assertThat(op("Slice", 13).run(x, longs(1), longs(Long.MAX_VALUE), null, longs(Long.MAX_VALUE)))
                .isEqualTo(floats(1));
        assertThat(op("Slice", 13).run(x, longs(3), longs(1))).isEqualTo(floats());
    }

    @Test
    void splitIsUnevenOnlyFromOpsetEighteen() {
        assertThat(op("Split", 18).with("num_outputs", 2).outputs(2, counting(3)))
                .containsExactly(floats(0, 1), floats(2));
        assertThat(op("Split", 13).outputs(2, counting(3), longs(0, 3))).containsExactly(floats(), counting(3));
        assertThatThrownBy(() -> op("Split", 13).outputs(2, counting(3))).hasMessageContaining("equal parts");
    }

    @Test
    void padsMayExceedTheAxisOrCrop() {
        Tensor x = counting(3);
        assertThat(op("Pad", 19).with("mode", "reflect").run(x, longs(5, 3)))
                .isEqualTo(floats(1, 0, 1, 2, 1, 0, 1, 2, 1, 0, 1));
        assertThat(op("Pad", 19).with("mode", "wrap").run(x, longs(4, 4)))
                .isEqualTo(floats(2, 0, 1, 2, 0, 1, 2, 0, 1, 2, 0));
        assertThat(op("Pad", 19).with("mode", "edge").run(x, longs(-1, 2))).isEqualTo(floats(1, 2, 2, 2));
        assertThat(op("Pad", 19).run(x, longs(1, -1), Tensor.scalar(9f), longs(-1)))
                .isEqualTo(floats(9, 0, 1));
        assertThat(op("Pad", 2).with("pads", new int[] {0, 1}).with("value", 7f).run(x))
                .isEqualTo(floats(0, 1, 2, 7));
    }

    @Test
    void repetition() {
        assertThat(op("Tile", 13).run(counting(1, 2), longs(2, 2)))
                .isEqualTo(floats(0, 1, 0, 1, 0, 1, 0, 1).reshape(2, 4));
        assertThat(op("Expand", 13).run(counting(2, 1), longs(1, 2)))
                .isEqualTo(floats(0, 0, 1, 1).reshape(2, 2));
        assertThat(op("ConstantOfShape", 9).with("value", longs(7)).run(longs(2)))
                .isEqualTo(longs(7, 7));
        assertThat(op("ConstantOfShape", 9).run(longs())).isEqualTo(Tensor.scalar(0f));
        assertThatThrownBy(() -> op("ConstantOfShape", 9).run(longs(1 << 20, 1 << 20)))
                .isInstanceOf(LimitExceededException.class);
    }

    @Test
    void rangesAndShapes() {
        assertThat(op("Range", 11).run(Tensor.scalar(10L), Tensor.scalar(3L), Tensor.scalar(-3L)))
                .isEqualTo(longs(10, 7, 4));
        assertThat(op("Range", 11).run(Tensor.scalar(1f), Tensor.scalar(0f), Tensor.scalar(1f)))
                .isEqualTo(floats());
        assertThat(op("Shape", 15).with("start", -2).with("end", 9).run(counting(2, 3, 4)))
                .isEqualTo(longs(3, 4));
        assertThat(op("Size", 13).run(counting(2, 3))).isEqualTo(Tensor.scalar(6L));
    }

    @Test
    void conversions() {
        assertThat(op("Cast", 13).with("to", ElementType.INT64).run(floats(-1.9, 2.9)))
                .isEqualTo(longs(-1, 2));
        assertThat(op("CastLike", 15).run(floats(0, 0.1), bools(true))).isEqualTo(bools(false, true));
        assertThat(op("BitCast", 26)
                        .with("to", ElementType.INT32)
                        .run(floats(1))
                        .toIntArray())
                .containsExactly(0x3F80_0000);
    }

    @Test
    void dropoutKeepsEverythingUnlessItTrains() {
        assertThat(op("Dropout", 13).outputs(2, floats(3))).containsExactly(floats(3), bools(true));
        assertThat(op("Dropout", 7).outputs(2, floats(3))).containsExactly(floats(3), floats(1));
        assertThatThrownBy(() -> op("Dropout", 13).run(floats(3), Tensor.scalar(0.5f), Tensor.scalar(true)))
                .isInstanceOf(UnsupportedException.class);
    }
}
