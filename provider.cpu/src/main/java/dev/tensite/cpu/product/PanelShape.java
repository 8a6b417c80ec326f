package dev.tensite.cpu.product;

import dev.tensite.LimitExceededException;
import dev.tensite.cpu.command.Split;
import dev.tensite.cpu.kernel.Geometry;
import dev.tensite.cpu.kernel.KernelSpec;

/**
 * The packed form of a right operand, in the order in which tiles read it. Its rows are dealt in turn to {@link
 * Geometry#streams} streams. Each stream holds one chunk of terms after another, and each chunk one panel of columns
 * after another. A panel is as wide as the register tile, but the last has as few vectors as it needs. Rows of zeros
 * fill up the streams.
 *
 * @param chunks how the terms are cut
 */
public record PanelShape(Geometry geometry, Split chunks, int columns) {
    public PanelShape(Geometry geometry, int depth, int columns) {
        this(geometry, Split.atMost(depth, KernelSpec.Tile.MOST_TERMS, geometry.streams()), columns);
    }

    public int depth() {
        return chunks.total();
    }

    public int size() {
        long size = (long) geometry.padTerms(depth()) * geometry.pad(columns);
        if (size > Integer.MAX_VALUE - 64) {
            throw new LimitExceededException(
                    "a matrix of " + depth() + " by " + columns + " is too large for the cpu site to multiply");
        }
        return (int) size;
    }

    /** Columns in a full panel. */
    public int panelWidth() {
        return geometry.panelVectors(columns) * geometry.lanes();
    }

    /** The distance between two streams. */
    public int gap() {
        return size() / geometry.streams();
    }

    /** The width of the panel that starts at a column. */
    int width(int column) {
        return Math.min(panelWidth(), geometry.pad(columns - column));
    }

    /** Where in the first stream a chunk of the panel that starts at a column begins. */
    public int start(int chunk, int column) {
        return (chunks.start(chunk) * geometry.pad(columns) + column * geometry.padTerms(chunks.size(chunk)))
                / geometry.streams();
    }

    /** The position of an element. */
    public int indexOf(int row, int column) {
        int first = column - column % panelWidth();
        int inPanel = row % chunks.step() / geometry.streams() * width(first) + column - first;
        return row % geometry.streams() * gap() + start(row / chunks.step(), first) + inPanel;
    }

    /** Supplies the element at a row and a column. */
    @FunctionalInterface
    public interface Elements {
        float at(int row, int column);
    }

    /** Packs a matrix of any form into zeroed room. For weights: a {@link Packer} is faster on strided ones. */
    public void pack(Elements elements, float[] target, int base) {
        int gap = gap();
        for (int column = 0; column < columns; column += panelWidth()) {
            int width = width(column);
            int count = Math.min(width, columns - column);
            for (int chunk = 0; chunk < chunks.count(); chunk++) {
                int panel = base + start(chunk, column);
                for (int term = 0; term < chunks.size(chunk); term++) {
                    int row = chunks.start(chunk) + term;
                    int to = panel + term % geometry.streams() * gap + term / geometry.streams() * width;
                    for (int i = 0; i < count; i++) {
                        target[to + i] = elements.at(row, column + i);
                    }
                }
            }
        }
    }
}
