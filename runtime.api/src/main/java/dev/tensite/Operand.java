package dev.tensite;

import org.osgi.annotation.versioning.ProviderType;

/** What an {@link Expr} can be combined with: another expression, or a {@link Tensor} as a constant. */
@ProviderType
public interface Operand {
    TensorType type();

    default ElementType elementType() {
        return type().elementType();
    }

    /** Returns a copy of the extents. */
    default int[] shape() {
        return type().shape();
    }

    default int rank() {
        return type().rank();
    }

    /** The number of elements. */
    default long size() {
        return type().size();
    }
}
