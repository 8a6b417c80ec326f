package dev.tensite.program;

/** Has no operand, and gives the int64 vector 0, 1, ... of the given length. */
public record Iota(int count) implements Operation {
    @Override
    public String id() {
        return "iota";
    }
}
