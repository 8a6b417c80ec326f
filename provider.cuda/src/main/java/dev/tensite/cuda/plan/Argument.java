package dev.tensite.cuda.plan;

/** The value of one kernel parameter. */
public sealed interface Argument {
    /** A 32-bit parameter. */
    record Bits32(int value) implements Argument {}

    /** A 64-bit parameter. */
    record Bits64(long value) implements Argument {}

    /** A 64-bit parameter: the address of a byte in the arena. */
    record InArena(long offset) implements Argument {}

    /** A 64-bit parameter: the address of a byte in the weight at a position of {@link Plan#weights()}. */
    record InWeight(int weight, long offset) implements Argument {}
}
