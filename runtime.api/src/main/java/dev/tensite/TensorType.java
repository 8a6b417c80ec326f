package dev.tensite;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** An element type with a concrete shape, such as {@code float32[1,16]}. Immutable. */
public final class TensorType {
    private static final int MAX_RANK = 32;
    private static final long MAX_ELEMENTS = Integer.MAX_VALUE - 16;

    private final ElementType elementType;
    private final int[] shape;
    private final long size;
    private final int hash;

    private TensorType(ElementType elementType, int[] shape) {
        this.elementType = elementType;
        this.shape = shape;
        this.size = checkedSize();
        this.hash = 31 * elementType.name().hashCode() + Arrays.hashCode(shape);
    }

    /**
     * Returns the type; no extents make a scalar.
     *
     * @throws BadRequestException if an extent is negative
     * @throws LimitExceededException if the rank or the element count is above the runtime's limit
     */
    public static TensorType of(ElementType elementType, int... shape) {
        return new TensorType(elementType, shape.clone());
    }

    private long checkedSize() {
        if (shape.length > MAX_RANK) {
            throw new LimitExceededException("rank " + shape.length + " is above the limit of " + MAX_RANK);
        }
        long product = 1;
        for (int extent : shape) {
            if (extent < 0) {
                throw new BadRequestException(this + " has a negative extent");
            }
            product = Math.min(product * extent, MAX_ELEMENTS + 1);
        }
        if (product > MAX_ELEMENTS) {
            throw new LimitExceededException(this + " is above the limit of " + MAX_ELEMENTS + " elements");
        }
        return product;
    }

    public ElementType elementType() {
        return elementType;
    }

    /** Returns a copy of the extents. */
    public int[] shape() {
        return shape.clone();
    }

    public int rank() {
        return shape.length;
    }

    /** The extent of an axis; -1 is the last axis. */
    public int extent(int axis) {
        return shape[axis < 0 ? axis + shape.length : axis];
    }

    /** The number of elements. */
    public long size() {
        return size;
    }

    public long byteSize() {
        return size * elementType.byteSize();
    }

    /** The same shape with another element type. */
    public TensorType with(ElementType other) {
        return other == elementType ? this : new TensorType(other, shape);
    }

    public boolean hasShapeOf(TensorType other) {
        return Arrays.equals(shape, other.shape);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof TensorType type && elementType == type.elementType && hasShapeOf(type);
    }

    @Override
    public int hashCode() {
        return hash;
    }

    @Override
    public String toString() {
        return elementType + Arrays.toString(shape).replace(" ", "");
    }
}
