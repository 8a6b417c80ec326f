package dev.tensite;

import java.lang.foreign.MemorySegment;

/**
 * Access to tensors without copying, for authors of sites and file readers. Elements are dense, row-major and in the
 * platform's byte order, and need not be aligned.
 */
public final class TensorMemory {
    private TensorMemory() {}

    /** Returns zeroed heap memory for a tensor, backed by a Java array of the elements' width. */
    public static MemorySegment allocate(TensorType type) {
        int size = (int) type.size();
        boolean floats = type.elementType().isFloat();
        return switch (type.elementType().byteSize()) {
            case 1 -> MemorySegment.ofArray(new byte[size]);
            case 2 -> MemorySegment.ofArray(new short[size]);
            case 4 -> floats ? MemorySegment.ofArray(new float[size]) : MemorySegment.ofArray(new int[size]);
            default -> floats ? MemorySegment.ofArray(new double[size]) : MemorySegment.ofArray(new long[size]);
        };
    }

    /**
     * Makes a tensor of memory that the caller gives up: nobody may write to it afterwards, and it must stay readable
     * from every thread for as long as the tensor is used.
     */
    public static Tensor adopt(TensorType type, MemorySegment elements) {
        return new Tensor(type, elements);
    }

    /**
     * An array that starts with the elements of a float32 tensor: the tensor's own memory if that is such an array, and
     * otherwise a copy. Nobody may write to it.
     *
     * @since 1.1
     */
    public static float[] floats(Tensor tensor) {
        MemorySegment bytes = tensor.bytes();
        boolean atStart = tensor.elementType() == ElementType.FLOAT32 && bytes.address() == 0;
        return atStart && bytes.heapBase().orElse(null) instanceof float[] own ? own : tensor.toFloatArray();
    }

    /** A read-only view of a tensor's elements. */
    public static MemorySegment view(Tensor tensor) {
        return tensor.bytes().asReadOnly();
    }
}
