package dev.tensite.cpu.kernel;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Names a kernel. Unless a kind says otherwise, {@code columns} is a whole number of vectors: callers round it up and
 * ignore the extra results, which spares the kernels a tail.
 */
public sealed interface KernelSpec {
    /**
     * {@code out = op(x, y, z)} for each element. The result may overwrite an operand in place.
     *
     * @param scalars whether y and z are single elements that serve all of x
     */
    record Mapping(MapOp op, boolean scalars) implements KernelSpec {}

    /**
     * {@code out = (round(clamp(x / y0, y1, y2)) + y3) * y4} for each element, or y5 where x is NaN. The six numbers lie side
     * by side in y. The bounds and y3 are small, and y3 is whole.
     */
    record Quantise() implements KernelSpec {}

    /** Fills each row of out with the first element of that row of x. */
    record Fill() implements KernelSpec {}

    /** Copies the first {@code rows} elements of each of {@code columns} rows of x to a column of out. Both are at least a vector. */
    record Transpose() implements KernelSpec {}

    /**
     * Makes each row of out a weighted sum of two rows of x. {@code offsets} has a pair for each row, and y its weights, the
     * second {@code gap} after the first. The columns are at least a vector, and need not be whole ones.
     */
    record Blend() implements KernelSpec {}

    /** Copies rows of x that are a few vectors long to out. */
    record Strip(int vectors) implements KernelSpec {
        public static final int MOST_VECTORS = 4;
    }

    /**
     * A block of a matrix product, with a whole number of register tiles each way: {@code out = start + x * y}, plus z if
     * {@code adds}; z may be out. Results are clamped if the arguments say so, unless the tile is {@link #isSpecial} and not
     * {@code clamping}. The rows of y are dealt in turn to {@link Geometry#streams} streams that lie {@code gap} apart, and
     * {@code depth} is a positive multiple of that number. So is {@code extent}, the number of leading rows that count. A
     * stream holds one dense panel after another, each as wide as the tile.
     *
     * @param stride 0 for a kernel that takes any {@code x.stride}, or the only one that it takes. Knowing it saves some
     *     instructions, which counts when another thread shares the core
     * @param clamping whether sums are clamped in their registers. That spares a pass over shallow products, but the compiler
     *     needs half as much time and memory again
     */
    record Tile(int rows, int vectors, int stride, boolean clamping) implements KernelSpec {
        /** The most terms that one call sums: its rows of the left operand then stay in the first-level cache. */
        public static final int MOST_TERMS = 512;

        public static final int LONGEST_STRIDE = 8192;

        /** The panels of one call take up less than this of each stream. A power of two. */
        public static final int LONGEST_STREAM = 1 << 16;

        /** Of x and y. The room above it lets the compiler prove that no index overflows. */
        public static final int LONGEST_ARRAY = Integer.MAX_VALUE - 2 * LONGEST_STREAM;

        public Tile(int rows, int vectors) {
            this(rows, vectors, 0, false);
        }

        /** Whether this only gains a little over a general tile. */
        public boolean isSpecial() {
            return stride != 0 || clamping;
        }

        // Every product of a new shape looks tiles up, and a record's own two methods are slow until compiled.
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Tile tile
                    && rows == tile.rows
                    && vectors == tile.vectors
                    && stride == tile.stride
                    && clamping == tile.clamping;
        }

        @Override
        public int hashCode() {
            return ((stride * 31 + vectors) * 31 + rows) * (clamping ? -1 : 1);
        }
    }

    /**
     * One panel of a convolution at {@code rows} positions along a line, which are at least a tile's. The {@code
     * offsets} from {@code first} to {@code depth} say where each run of terms lies in x for the first position. A row of
     * y holds the weights of a run. In {@code start} and {@code out} the last of several vectors lies {@code gap} after the
     * first, so that it can overlap the one before and end with the last filter. Sums begin at {@code start}, and are clamped if the arguments say so.
     *
     * @param positions rows of the register tile
     * @param pitch the distance in x from one position to the next
     * @param run terms that lie side by side
     */
    record Direct(int positions, int vectors, int pitch, int run) implements KernelSpec {}

    /**
     * A depthwise convolution at {@code rows} positions along a line, whose elements are rows of channels a positive
     * {@code x.stride} apart. {@code offsets} has {@code depth} pairs: where a line under the window lies in x, and where
     * its weights lie in y. Taps outside the line's {@code extent} are left out, and results are clamped if the arguments say so.
     * The padding is at most half a window on each side, and there are at least {@link #POSITIONS} positions. The columns
     * are at least a vector, and need not be whole ones.
     *
     * @param size taps along the line
     * @param step how far the window moves from one position to the next
     * @param group how many neighbouring channels each filter reads, a power of two. A tap has as many rows of weights, of
     *     which row j multiplies the channel whose number is the filter's xor j
     */
    record Filter(int size, int step, int group) implements KernelSpec {
        /** Positions that share their loads. With the weights of the widest filter they fill 16 registers. */
        public static final int POSITIONS = 7;

        /** The filters that have a kernel. The first compiler gives up on longer ones. */
        public static final List<Filter> ALL = List.of(
                new Filter(3, 1, 1),
                new Filter(3, 2, 1),
                new Filter(5, 1, 1),
                new Filter(5, 2, 1),
                new Filter(7, 1, 1),
                new Filter(3, 1, 2),
                new Filter(3, 2, 2),
                new Filter(3, 1, 4));
    }

    /**
     * Winograd's transform of {@code rows} patches of 4 by 4 positions along a line of x, each two positions after the one
     * before. The lines of x are {@code gap} apart. Writes a row of out for each patch, in 16 planes {@code outGap} apart.
     */
    record Spread() implements KernelSpec {}

    /**
     * The way back: turns {@code rows} rows of x, in 16 planes {@code gap} apart, into two lines of results that are {@code
     * outGap} apart. Adds all results to the vector z, so that one look at it shows whether they are finite.
     */
    record Collect() implements KernelSpec {}

    /**
     * A sliding window over channels, at {@code rows} positions that are {@code x.stride} apart. The pairs of {@code
     * offsets} from {@code first} to {@code depth} say where a tap lies in x, and where its weights lie in y. Sums begin at
     * {@code start}, and are clamped if the arguments say so. There are at least a tile's rows and columns, and need not be
     * whole tiles.
     *
     * @param op {@link MapOp#MULTIPLY_ADD} for a convolution, or the function of two operands that pools
     * @param positions rows of the register tile
     */
    record Taps(MapOp op, int positions, int vectors) implements KernelSpec {
        public static final int MOST_VECTORS = 4;

        /** The tallest tile of some vectors that leaves registers for its operands. */
        public static Taps tall(MapOp op, int vectors) {
            return new Taps(op, Math.min(9 / vectors, 6), vectors);
        }
    }

    /** Sets {@code scalar} to the largest absolute value in x, or to NaN if there is one. */
    record Peak() implements KernelSpec {}

    /** Folds each row of x, of any length, into one element of out, starting from {@code scalar}. */
    record RowFold(MapOp op) implements KernelSpec {}

    /**
     * The softmax of each row of x, whose unused columns hold minus infinity, but for a factor. The factors of the rows
     * are left side by side in z, for a {@link RowScale} now or after a product.
     */
    record RowSoftmax() implements KernelSpec {}

    /** Multiplies each row of out by its factor in z. */
    record RowScale() implements KernelSpec {}

    /**
     * Gives each row of x, of any length, a mean square of 1 with {@code scalar} as epsilon, after subtracting the mean
     * if {@code centred}. Then scales by y and adds z.
     */
    record RowNorm() implements KernelSpec {}
}
