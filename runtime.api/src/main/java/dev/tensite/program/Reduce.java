package dev.tensite.program;

/**
 * Folds the given axes, which are in rising order. They stay in the result with extent 1. Sums of 16-bit floats
 * accumulate in float32 or wider.
 */
public record Reduce(Fold fold, Ints axes) implements Operation {
    @Override
    public String id() {
        return "reduce";
    }
}
