package dev.tensite.modeled;

import dev.tensite.ElementType;
import dev.tensite.Tensor;
import dev.tensite.TensorMemory;
import dev.tensite.TensorType;
import dev.tensite.program.Fold;
import dev.tensite.program.Operation;
import dev.tensite.program.Reduce;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Set;

/** The ways in which a device's numbers differ from the interpreter's, innocent and not. */
final class Numbers {
    /** The operations whose last bit IEEE 754 leaves open. Sums are, because their order is. */
    private static final Set<String> INEXACT =
            Set.of("matmul", "conv", "exp", "expm1", "log", "log1p", "sin", "cos", "atan", "tanh", "erf", "sigmoid");

    private Numbers() {}

    /**
     * Moves each float32 result of an inexact operation by at most one unit in the last place. As on hardware, equal
     * inputs give equal outputs and whole numbers stay whole.
     */
    static Tensor rounded(Operation operation, Tensor exact) {
        boolean inexact =
                operation instanceof Reduce reduce ? reduce.fold() == Fold.SUM : INEXACT.contains(operation.id());
        if (!inexact || exact.type().elementType() != ElementType.FLOAT32) {
            return exact;
        }
        float[] values = exact.toFloatArray();
        for (int i = 0; i < values.length; i++) {
            float value = values[i];
            if (value != Math.rint(value)) {
                values[i] = switch (Math.floorMod(Float.floatToIntBits(value), 3)) {
                    case 0 -> Math.nextDown(value);
                    case 1 -> Math.nextUp(value);
                    default -> value;
                };
            }
        }
        return TensorMemory.adopt(exact.type(), MemorySegment.ofArray(values));
    }

    /** Bools, which cannot be doubled, are inverted. */
    static Tensor doubled(Tensor right) {
        ElementType type = right.type().elementType();
        double[] values = right.cast(ElementType.FLOAT64).toDoubleArray();
        Arrays.setAll(values, i -> type == ElementType.BOOL ? 1 - values[i] : 2 * values[i]);
        return Tensor.of(values).reshape(right.type().shape()).cast(type);
    }

    static Tensor withLastRowZeroed(Tensor right) {
        TensorType type = right.type();
        MemorySegment elements = TensorMemory.allocate(type);
        long rowBytes =
                (type.rank() == 0 ? 1L : type.extent(-1)) * type.elementType().byteSize();
        MemorySegment.copy(TensorMemory.view(right), 0, elements, 0, Math.max(0, type.byteSize() - rowBytes));
        return TensorMemory.adopt(type, elements);
    }
}
