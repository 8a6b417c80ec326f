package dev.tensite.testkit;

import dev.tensite.Tensor;
import dev.tensite.TensorMemory;
import dev.tensite.TensorType;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Where the elements of an input lie. A site must read them wherever that is, and nothing around them. */
enum Placement {
    /** The whole of an array. */
    ARRAY,
    /** Outside the heap, at an odd address. */
    NATIVE,
    /** The middle of a longer array. */
    SLICE;

    private static final int GUARD_ELEMENTS = 19;

    /** Every bit set is a NaN in each float type, which spoils any result that it enters. */
    private static final byte GUARD = -1;

    Tensor copy(Tensor tensor) {
        TensorType type = tensor.type();
        MemorySegment room = switch (this) {
            case ARRAY -> TensorMemory.allocate(type);
            case NATIVE -> guarded(Arena.ofAuto().allocate(type.byteSize() + 2 * GUARD_ELEMENTS, Long.BYTES), type);
            case SLICE -> {
                TensorType longer = TensorType.of(type.elementType(), (int) type.size() + 2 * GUARD_ELEMENTS);
                yield guarded(TensorMemory.allocate(longer), type);
            }
        };
        return TensorMemory.adopt(type, room.copyFrom(TensorMemory.view(tensor)));
    }

    private static MemorySegment guarded(MemorySegment room, TensorType type) {
        return room.fill(GUARD).asSlice((room.byteSize() - type.byteSize()) / 2, type.byteSize());
    }
}
