package dev.tensite.program;

/** Folds each position of a window that has an entry for every axis of the operand. Padding takes no part. */
public record WindowReduce(Fold fold, Window window) implements Operation {
    @Override
    public String id() {
        return "window_reduce";
    }
}
