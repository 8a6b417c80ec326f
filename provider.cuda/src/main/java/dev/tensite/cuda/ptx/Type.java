package dev.tensite.cuda.ptx;

import java.util.Locale;

/** The type of a register. Signed and unsigned integers share their registers and differ in the instructions. */
public enum Type {
    PRED("pred", 1),
    /** Only for converting: 16-bit floats are otherwise held as integers. */
    F16("b16", 16),
    S32("b32", 32),
    U32("b32", 32),
    S64("b64", 64),
    U64("b64", 64),
    F32("f32", 32),
    F64("f64", 64);

    private final String declared;
    private final int width;

    Type(String declared, int width) {
        this.declared = declared;
        this.width = width;
    }

    /** The number of bits. */
    public int width() {
        return width;
    }

    public boolean isFloat() {
        return this == F16 || this == F32 || this == F64;
    }

    /** The signed integer of the same width. */
    public Type signed() {
        return width == 64 ? S64 : S32;
    }

    /** The unsigned integer of the same width. */
    public Type unsigned() {
        return width == 64 ? U64 : U32;
    }

    /** The type that registers are declared with, which bitwise instructions take too. */
    String declared() {
        return declared;
    }

    /** As in an instruction's suffix. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
