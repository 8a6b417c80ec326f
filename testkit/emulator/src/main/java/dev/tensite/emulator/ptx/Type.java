package dev.tensite.emulator.ptx;

import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** PTX's fundamental types. The interpreter holds a value of any of them zero-extended in a {@code long}. */
public enum Type {
    PRED(1),
    B8(8),
    B16(16),
    B32(32),
    B64(64),
    U8(8),
    U16(16),
    U32(32),
    U64(64),
    S8(8),
    S16(16),
    S32(32),
    S64(64),
    F16(16),
    F32(32),
    F64(64);

    private static final Map<String, Type> BY_NAME =
            Stream.of(values()).collect(Collectors.toUnmodifiableMap(Type::text, type -> type));

    private final int bits;

    Type(int bits) {
        this.bits = bits;
    }

    /** The type that a modifier such as {@code f32} names. */
    public static Optional<Type> named(String name) {
        return Optional.ofNullable(BY_NAME.get(name));
    }

    public String text() {
        return name().toLowerCase(Locale.ROOT);
    }

    public int bits() {
        return bits;
    }

    public int bytes() {
        return bits / Byte.SIZE;
    }

    public long mask() {
        return -1L >>> -bits;
    }

    public boolean isUntyped() {
        return name().charAt(0) == 'B';
    }

    public boolean isSigned() {
        return name().charAt(0) == 'S';
    }

    public boolean isInteger() {
        return isSigned() || name().charAt(0) == 'U';
    }

    public boolean isFloat() {
        return name().charAt(0) == 'F';
    }

    /** How far to shift left and arithmetically back to extend a value's sign; zero if it has none. */
    public int signShift() {
        return isSigned() ? Long.SIZE - bits : 0;
    }
}
