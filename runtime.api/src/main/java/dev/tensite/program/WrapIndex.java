package dev.tensite.program;

/**
 * Adds the extent to each negative element of an int64 operand. An element below {@code -extent}, or not below {@code
 * extent}, is a bad request that names the node.
 */
public record WrapIndex(int extent) implements Operation {
    @Override
    public String id() {
        return "wrap_index";
    }
}
