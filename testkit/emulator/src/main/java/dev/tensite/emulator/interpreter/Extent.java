package dev.tensite.emulator.interpreter;

/** The size of a grid in blocks, or of a block in threads. */
public record Extent(long x, long y, long z) {
    public long count() {
        return x * y * z;
    }

    long along(int axis) {
        return axis == 0 ? x : axis == 1 ? y : z;
    }

    /** A coordinate of the element with a linear index. */
    long coordinate(long index, int axis) {
        return axis == 0 ? index % x : axis == 1 ? index / x % y : index / (x * y);
    }

    @Override
    public String toString() {
        return x + "x" + y + "x" + z;
    }
}
