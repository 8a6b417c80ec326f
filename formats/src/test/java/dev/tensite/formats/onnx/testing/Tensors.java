package dev.tensite.formats.onnx.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.tensite.ElementType;
import dev.tensite.Tensor;
import dev.tensite.TensorType;
import java.util.Arrays;
import java.util.stream.LongStream;

/** Short ways to write tensors and to compare them. */
public final class Tensors {
    private Tensors() {}

    public static Tensor floats(double... values) {
        return Tensor.of(values).cast(ElementType.FLOAT32);
    }

    public static Tensor longs(long... values) {
        return Tensor.of(values);
    }

    public static Tensor bools(boolean... values) {
        return Tensor.of(values);
    }

    /** The float32 tensor 0, 1, 2, ... */
    public static Tensor counting(int... shape) {
        long size = TensorType.of(ElementType.FLOAT32, shape).size();
        return Tensor.of(LongStream.range(0, size).toArray())
                .cast(ElementType.FLOAT32)
                .reshape(shape);
    }

    public static double[] values(Tensor tensor) {
        return tensor.cast(ElementType.FLOAT64).toDoubleArray();
    }

    /** Types must be equal, and elements within a few roundings of float32. NaN equals NaN. */
    public static void assertClose(Tensor actual, Tensor expected) {
        assertThat(actual.type()).isEqualTo(expected.type());
        double[] got = values(actual);
        double[] wanted = values(expected);
        for (int i = 0; i < got.length; i++) {
            if (Double.compare(got[i], wanted[i]) != 0) {
                double tolerance = Double.isFinite(wanted[i]) ? 2e-6 * Math.abs(wanted[i]) : 0;
                assertThat(got[i])
                        .as("element %d of %s", i, Arrays.toString(got))
                        .isCloseTo(wanted[i], within(tolerance));
            }
        }
    }
}
