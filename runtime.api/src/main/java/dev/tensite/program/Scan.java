package dev.tensite.program;

/** The running fold along an axis, each element included in its own result. */
public record Scan(Fold fold, int axis) implements Operation {
    @Override
    public String id() {
        return "scan";
    }
}
