package dev.tensite;

import java.util.List;

/**
 * The type of a tensor's elements. Compare instances with {@code ==}. This is no enum because later releases add
 * types.
 */
public final class ElementType {
    public static final ElementType FLOAT32 = new ElementType("float32", Kind.FLOAT, 4);
    public static final ElementType FLOAT64 = new ElementType("float64", Kind.FLOAT, 8);
    public static final ElementType FLOAT16 = new ElementType("float16", Kind.FLOAT, 2);
    public static final ElementType BFLOAT16 = new ElementType("bfloat16", Kind.FLOAT, 2);
    public static final ElementType INT8 = new ElementType("int8", Kind.SIGNED, 1);
    public static final ElementType INT16 = new ElementType("int16", Kind.SIGNED, 2);
    public static final ElementType INT32 = new ElementType("int32", Kind.SIGNED, 4);
    public static final ElementType INT64 = new ElementType("int64", Kind.SIGNED, 8);
    public static final ElementType UINT8 = new ElementType("uint8", Kind.UNSIGNED, 1);
    public static final ElementType UINT16 = new ElementType("uint16", Kind.UNSIGNED, 2);
    public static final ElementType UINT32 = new ElementType("uint32", Kind.UNSIGNED, 4);
    public static final ElementType UINT64 = new ElementType("uint64", Kind.UNSIGNED, 8);
    /** One byte: 0 is false, 1 is true. */
    public static final ElementType BOOL = new ElementType("bool", Kind.BOOL, 1);

    private static final List<ElementType> ALL = List.of(
            FLOAT32, FLOAT64, FLOAT16, BFLOAT16, INT8, INT16, INT32, INT64, UINT8, UINT16, UINT32, UINT64, BOOL);

    private enum Kind {
        FLOAT,
        SIGNED,
        UNSIGNED,
        BOOL
    }

    private final String name;
    private final Kind kind;
    private final int byteSize;

    private ElementType(String name, Kind kind, int byteSize) {
        this.name = name;
        this.kind = kind;
        this.byteSize = byteSize;
    }

    /** Every type of this release. */
    public static List<ElementType> values() {
        return ALL;
    }

    /** The name as numpy spells it, such as {@code float32}. */
    public String name() {
        return name;
    }

    public int byteSize() {
        return byteSize;
    }

    public boolean isFloat() {
        return kind == Kind.FLOAT;
    }

    /** True for signed and unsigned integers, false for bool. */
    public boolean isInteger() {
        return kind == Kind.SIGNED || kind == Kind.UNSIGNED;
    }

    public boolean isUnsigned() {
        return kind == Kind.UNSIGNED;
    }

    @Override
    public String toString() {
        return name;
    }
}
