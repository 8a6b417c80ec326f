package dev.tensite.core.composite;

import dev.tensite.BadRequestException;
import dev.tensite.TensorType;
import dev.tensite.core.trace.Composite;
import java.util.List;

/** Operand checks that composites share. */
final class Checks {
    private Checks() {}

    /** Returns the first operand's type, provided that all operands are floats of one type. */
    static TensorType floats(Composite composite, List<TensorType> operands) {
        for (TensorType operand : operands) {
            boolean sound = operand.elementType().isFloat()
                    && operand.elementType() == operands.getFirst().elementType();
            require(sound, composite, operands, "needs floats of one type");
        }
        return operands.getFirst();
    }

    static void require(boolean holds, Composite composite, List<TensorType> operands, String complaint) {
        if (!holds) {
            throw new BadRequestException(composite.id() + " of " + operands + " " + complaint);
        }
    }
}
