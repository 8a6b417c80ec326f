package dev.tensite.core.reference;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensite.ElementType;
import dev.tensite.Tensor;
import dev.tensite.TensorType;
import dev.tensite.program.Operation;
import dev.tensite.site.CallContext;
import java.util.List;
import java.util.stream.LongStream;

/** Calls the interpreter on one primitive. */
final class Evaluation {
    private Evaluation() {}

    static Tensor evaluate(Operation operation, TensorType result, Tensor... operands) {
        return Interpreter.evaluate(operation, List.of(operands), List.of(result), "node 7", CallContext.unobserved())
                .getFirst();
    }

    /** The expected tensor also gives the type of the result. */
    static void assertGives(Tensor expected, Operation operation, Tensor... operands) {
        Tensor actual = evaluate(operation, expected.type(), operands);
        if (expected.elementType().isFloat()) {
            assertThat(doubles(actual)).as(operation.toString()).containsExactly(doubles(expected));
        } else {
            assertThat(actual.cast(ElementType.INT64).toLongArray())
                    .as(operation.toString())
                    .containsExactly(expected.cast(ElementType.INT64).toLongArray());
        }
        assertThat(actual.type()).isEqualTo(expected.type());
    }

    static double[] doubles(Tensor tensor) {
        return tensor.cast(ElementType.FLOAT64).toDoubleArray();
    }

    static Tensor floats(double... values) {
        return Tensor.of(values).cast(ElementType.FLOAT32);
    }

    static Tensor integers(ElementType type, long... values) {
        return Tensor.of(values).cast(type);
    }

    static Tensor longs(long... values) {
        return Tensor.of(values);
    }

    /** Holds 0, 1, 2 and so on. */
    static Tensor counting(ElementType type, int... shape) {
        long size = TensorType.of(type, shape).size();
        return Tensor.of(LongStream.range(0, size).toArray()).reshape(shape).cast(type);
    }
}
