package dev.tensite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.List;
import org.junit.jupiter.api.Test;

final class TensorTest {
    private static final TensorType TWO_FLOATS = TensorType.of(ElementType.FLOAT32, 2);

    @Test
    void copiesWhatGoesInAndOut() {
        float[] values = {1, 2};
        Tensor tensor = Tensor.of(values);

        values[0] = 9;
        tensor.toFloatArray()[1] = 9;

        assertThat(tensor.toFloatArray()).containsExactly(1, 2);
        assertThat(TensorMemory.view(tensor).isReadOnly()).isTrue();
    }

    @Test
    void rowsRoundTrip() {
        long[][] rows = {{1, 2, 3}, {4, 5, 6}};

        assertThat(Tensor.of(rows).type()).hasToString("int64[2,3]");
        assertThat(Tensor.of(rows).reshape(1, 2, 3).toLongRows()).isDeepEqualTo(rows);
        assertThat(Tensor.of(new float[2][0]).toFloatRows()).hasDimensions(2, 0);
    }

    @Test
    void buffersKeepTheirByteOrder() {
        for (ByteOrder order : List.of(ByteOrder.BIG_ENDIAN, ByteOrder.LITTLE_ENDIAN)) {
            ByteBuffer bytes = ByteBuffer.allocateDirect(12).order(order);
            bytes.putFloat(0).putFloat(1.5f).putFloat(-2).position(4);
            Tensor wanted = Tensor.of(new float[] {1.5f, -2});

            assertThat(Tensor.copyOf(TWO_FLOATS, bytes)).isEqualTo(wanted);
            assertThat(Tensor.copyOf(TWO_FLOATS, bytes.asFloatBuffer())).isEqualTo(wanted);
            wanted.copyTo(bytes.clear());
            assertThat(bytes.position()).isEqualTo(8);
            assertThat(bytes.getFloat(4)).isEqualTo(-2);
        }
    }

    @Test
    void segmentsMayCloseAfterTheCopy() {
        Tensor flags;
        try (Arena arena = Arena.ofConfined()) {
            flags = Tensor.copyOf(
                    TensorType.of(ElementType.BOOL, 2), arena.allocateFrom(ValueLayout.JAVA_BYTE, (byte) 7, (byte) 0));
        }
        assertThat(flags).isEqualTo(Tensor.of(new boolean[] {true, false}));
    }

    @Test
    void misfitsAreNamed() {
        assertThatThrownBy(() -> Tensor.of(new float[5], 2, 3))
                .isInstanceOf(BadRequestException.class)
                .hasMessage("float32[2,3] needs 6 elements but was given 5");
        assertThatThrownBy(() -> Tensor.of(new long[][] {{1, 2}, {3}})).hasMessageContaining("row 1 has 1 elements");
        assertThatThrownBy(() -> Tensor.scalar(1L).toFloatArray()).hasMessageContaining("is int64[], not float32");
        assertThatThrownBy(() -> Tensor.copyOf(TWO_FLOATS, IntBuffer.allocate(2)))
                .hasMessageContaining("does not hold float32");
        assertThatThrownBy(() -> TensorType.of(ElementType.INT8, 1 << 30, 1 << 30, 1 << 30))
                .isInstanceOf(LimitExceededException.class);
        assertThatThrownBy(() -> TensorType.of(ElementType.INT8, new int[33])).hasMessageContaining("rank 33");
    }

    private static double through(double value, ElementType type) {
        return Tensor.scalar(value).cast(type).cast(ElementType.FLOAT64).toDoubleArray()[0];
    }

    @Test
    void floatsRoundOnceToNearestEven() {
        assertThat(through(1 + 0x1p-11, ElementType.FLOAT16)).isEqualTo(1);
        assertThat(through(1 + 0x1p-11 + 0x1p-40, ElementType.FLOAT16)).isEqualTo(1 + 0x1p-10);
        assertThat(through(1 + 0x3p-8, ElementType.BFLOAT16)).isEqualTo(1 + 0x1p-6);
        assertThat(through(70_000, ElementType.FLOAT16)).isInfinite();
        assertThat(through(Double.NaN, ElementType.BFLOAT16)).isNaN();
        assertThat(Tensor.scalar((1L << 60) + (1L << 36) + 1)
                        .cast(ElementType.FLOAT32)
                        .toFloatArray())
                .containsExactly(0x1p60f + 0x1p37f);
    }

    @Test
    void integersTruncateSaturateAndWrap() {
        assertThat(through(-1.9, ElementType.INT32)).isEqualTo(-1);
        assertThat(through(1e20, ElementType.INT32)).isEqualTo(Integer.MAX_VALUE);
        assertThat(through(257, ElementType.UINT8)).isEqualTo(1);
        assertThat(through(Double.NaN, ElementType.INT64)).isZero();
        assertThat(through(0x1.8p63, ElementType.UINT64)).isEqualTo(0x1.8p63);
        assertThat(through(0.25, ElementType.BOOL)).isEqualTo(1);
        assertThat(Tensor.scalar(256).cast(ElementType.BOOL).toBooleanArray()).containsExactly(true);
        assertThat(Tensor.scalar(-1)
                        .cast(ElementType.UINT32)
                        .cast(ElementType.INT64)
                        .toLongArray())
                .containsExactly(0xFFFF_FFFFL);
    }
}
