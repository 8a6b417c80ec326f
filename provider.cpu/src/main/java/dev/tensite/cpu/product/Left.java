package dev.tensite.cpu.product;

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
}
