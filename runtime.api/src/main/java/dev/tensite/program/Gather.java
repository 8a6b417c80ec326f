package dev.tensite.program;

/**
 * Takes slices of the first operand along an axis, at the int64 indices in the second, whose axes replace that one in
 * the result. Indices are wrapped and checked as by {@link WrapIndex}.
 */
public record Gather(int axis) implements Operation {
    @Override
    public String id() {
        return "gather";
    }
}
