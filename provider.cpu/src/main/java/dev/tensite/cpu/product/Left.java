package dev.tensite.cpu.product;

/** The left operand of a product, which delivers its rows a block at a time. */
public interface Left {
    /**
     * Points {@code x} and {@code offsets} of the scratch's arguments at some terms of some rows, as {@link
     * Tiling#multiply} wants them. A block's terms are asked for in rising order, from 0.
     */
    void load(Frame frame, Scratch scratch, int batch, int row, int rows, int firstTerm, int terms);

    /** Whether loading copies, so that it should not be repeated for each few columns. */
    boolean copies();
}
