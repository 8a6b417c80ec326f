package dev.tensite.emulator.ptx;

import java.util.List;

/** An operand as written. */
public sealed interface Operand {
    /** A register, special register, variable or label. */
    record Name(String text) implements Operand {}

    /** A constant's bits, and its type: {@code S64} for an integer, else {@code F32} or {@code F64}. */
    record Literal(long bits, Type type) implements Operand {}

    /** {@code [base+offset]} */
    record Address(String base, long offset) implements Operand {}

    /** <code>{a, b}</code> */
    record Vector(List<Operand> elements) implements Operand {}
}
