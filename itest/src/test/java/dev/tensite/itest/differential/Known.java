package dev.tensite.itest.differential;

import dev.tensite.ElementType;
import dev.tensite.Tensor;
import dev.tensite.formats.onnx.testing.Tensors;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * A value of a random graph, with the elements that it must have.
 *
 * @param exact whether any correct runtime gives these very elements, so that a step function may read them
 * @param tolerance how far an element may be off otherwise
 */
record Known(String name, Tensor tensor, boolean exact, double tolerance) {
    ElementType type() {
        return tensor.elementType();
    }

    int[] shape() {
        return tensor.shape();
    }

    int rank() {
        return tensor.rank();
    }

    int extent(int axis) {
        return tensor.type().extent(axis);
    }

    /** Says how an answer differs; empty if it is right. */
    Optional<String> difference(Tensor answer) {
        if (!answer.type().equals(tensor.type())) {
            return Optional.of(name + " is " + answer + ", not " + tensor);
        }
        double[] got = Tensors.values(answer);
        double[] wanted = Tensors.values(tensor);
        return IntStream.range(0, got.length)
                .filter(i -> Double.isNaN(got[i]) || Math.abs(got[i] - wanted[i]) > tolerance)
                .mapToObj(i -> name + " has " + got[i] + " at " + i + ", not " + wanted[i])
                .findFirst();
    }
}
