package dev.tensite.program;

/**
 * Surrounds the first operand with copies of the second, a scalar. There is one count per axis on each side, and none
 * is negative.
 */
public record Pad(Ints before, Ints after) implements Operation {
    @Override
    public String id() {
        return "pad";
    }
}
