package dev.tensite.program;

/**
 * Reads the operand as flat memory: the element at {@code (i, j, ...)} is the one at {@code offset + i * strides[0] +
 * j * strides[1] + ...}, always within bounds. Strides may be zero or negative, so this transposes, slices, reverses
 * and broadcasts.
 */
public record View(Ints shape, int offset, Ints strides) implements Operation {
    @Override
    public String id() {
        return "view";
    }
}
