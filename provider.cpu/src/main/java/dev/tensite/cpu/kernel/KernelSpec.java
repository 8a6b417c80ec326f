package dev.tensite.cpu.kernel;

/**
 * Names a kernel. Unless a kind says otherwise, {@code columns} is a whole number of vectors: callers round it up and
 * ignore the extra results, which spares the kernels a tail.
 */
public sealed interface KernelSpec {
    /** {@code out = op(x, y, z)} for each element. The result may overwrite an operand in place. */
    record Mapping(MapOp op) implements KernelSpec {}

    /**
     * A row of register tiles of a matrix product: {@code out += x * y}. The rows of x are {@link Geometry#LEFT_STRIDE}
     * apart. Packed panels lie {@code y.stride} apart, each with dense rows as wide as the tile, and {@code columns} is a
     * whole number of them. The {@code depth} is even.
     *
     * @param fetches whether the tile also brings later panels into the cache, from {@code ahead} on. It reads each as
     *     three streams, since a single one stalls at every page and gets half the bandwidth that a core can have.
     */
    record Tile(int rows, int vectors, boolean fetches) implements KernelSpec {}

    /**
     * One step of a sliding window over channels, for {@code rows} positions that are {@code x.stride} apart. {@code
     * offsets} has {@code depth} pairs: where a tap lies in x, and where its weights lie in y. Starts from the row z.
     *
     * @param op {@link MapOp#MULTIPLY_ADD} for a convolution, or the function of two operands that pools
     * @param positions how many positions share each load of weights; it divides {@code rows}
     */
    record Taps(MapOp op, int positions) implements KernelSpec {}

    /** Folds each row of x, of any length, into one element of out, starting from {@code scalar}. */
    record RowFold(MapOp op) implements KernelSpec {}

    /** The softmax of each row of x, whose unused columns hold minus infinity. */
    record RowSoftmax() implements KernelSpec {}

    /**
     * Gives each row of x, of any length, a mean square of 1 with {@code scalar} as epsilon, after subtracting the mean
     * if {@code centred}. Then scales by y and adds z.
     */
    record RowNorm() implements KernelSpec {}
}
