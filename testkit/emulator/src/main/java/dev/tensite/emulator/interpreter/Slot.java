package dev.tensite.emulator.interpreter;

/** An operand that has a value in each thread. */
sealed interface Slot {
    record Register(String name) implements Slot {}

    record Constant(long bits) implements Slot {}

    record Parameter(int index) implements Slot {}

    /** {@code %tid}, {@code %ntid}, {@code %ctaid} or {@code %nctaid} along an axis. */
    record Special(Kind kind, int axis) implements Slot {
        enum Kind {
            TID,
            NTID,
            CTAID,
            NCTAID
        }
    }
}
