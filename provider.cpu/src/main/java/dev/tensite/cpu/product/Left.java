package dev.tensite.cpu.product;

import dev.tensite.cpu.kernel.Block;
import dev.tensite.cpu.memory.Frame;
import dev.tensite.cpu.memory.Scratch;

/** The left operand of a product, which delivers its rows a block at a time. */
@FunctionalInterface
public interface Left {
    /**
     * Copies some terms of some rows to the {@code out} of {@link Scratch#loading}. It may change those arguments, and
     * write up to a vector beyond each row.
     */
    void copy(Frame frame, Scratch scratch, int batch, int row, int rows, int firstTerm, int terms);

    /** Whether tiles can read the rows where they lie, so that {@link #point} takes the place of {@link #copy}. */
    default boolean isInPlace() {
        return false;
    }

    /** The distance between rows that are read in place. */
    default int stride() {
        return 0;
    }

    /** Points a block at the rows of a batch, from a row and a term on. */
    default void point(Block block, Frame frame, int batch, int row, int firstTerm) {
        throw new IllegalStateException("these rows have to be copied");
    }
}
