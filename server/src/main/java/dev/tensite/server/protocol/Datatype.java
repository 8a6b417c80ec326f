package dev.tensite.server.protocol;

import dev.tensite.ElementType;
import dev.tensite.UnsupportedException;
import java.util.Optional;
import java.util.stream.Stream;

/** The protocol's element types, under its names. BF16 is Triton's addition. */
enum Datatype {
    BOOL(ElementType.BOOL),
    UINT8(ElementType.UINT8),
    UINT16(ElementType.UINT16),
    UINT32(ElementType.UINT32),
    UINT64(ElementType.UINT64),
    INT8(ElementType.INT8),
    INT16(ElementType.INT16),
    INT32(ElementType.INT32),
    INT64(ElementType.INT64),
    FP16(ElementType.FLOAT16),
    FP32(ElementType.FLOAT32),
    FP64(ElementType.FLOAT64),
    BF16(ElementType.BFLOAT16);

    @SuppressWarnings("ImmutableEnumChecker") // It is immutable, and has no annotation that says so.
    private final ElementType elementType;

    Datatype(ElementType elementType) {
        this.elementType = elementType;
    }

    static Optional<Datatype> named(String name) {
        return Stream.of(values()).filter(type -> type.name().equals(name)).findAny();
    }

    static Datatype of(ElementType elementType) {
        return Stream.of(values())
                .filter(type -> type.elementType == elementType)
                .findAny()
                .orElseThrow(() -> new UnsupportedException("the protocol has no name for " + elementType));
    }

    ElementType elementType() {
        return elementType;
    }
}
