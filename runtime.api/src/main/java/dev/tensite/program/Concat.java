package dev.tensite.program;

/** Joins one or more operands along an axis. Their other extents are equal. */
public record Concat(int axis) implements Operation {
    @Override
    public String id() {
        return "concat";
    }
}
