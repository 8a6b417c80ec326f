package dev.tensite.program;

/**
 * Gives the int64 positions of the first {@code count} elements along an axis in sorted order, so a count of 1 is an
 * arg-min or arg-max. Equal elements keep their order, the two zeros are equal, and NaN is larger than any number.
 */
public record Sort(int axis, boolean descending, int count) implements Operation {
    @Override
    public String id() {
        return "sort";
    }
}
