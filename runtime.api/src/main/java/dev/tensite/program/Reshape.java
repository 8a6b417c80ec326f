package dev.tensite.program;

/** The same elements in the same order, in another shape. */
public record Reshape(Ints shape) implements Operation {
    @Override
    public String id() {
        return "reshape";
    }
}
