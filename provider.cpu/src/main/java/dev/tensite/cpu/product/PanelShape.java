package dev.tensite.cpu.product;

import dev.tensite.LimitExceededException;
import dev.tensite.cpu.kernel.Geometry;
import java.util.Arrays;

/**
 * The packed form of a right operand: panels of columns, each as wide as the register tile and stored row by row, so
 * that the tile reads it as one stream. The last panel has as few vectors as it needs.
 */
public record PanelShape(Geometry geometry, int depth, int columns) {
    /** Tiles take terms in pairs, so an odd depth gets a row of zeros. */
    public int packedDepth() {
        return Tiling.even(depth);
    }

    public int size() {
        long size = (long) packedDepth() * geometry.pad(columns);
        if (size > Integer.MAX_VALUE - 64) {
            throw new LimitExceededException(
                    "a matrix of " + depth + " by " + columns + " is too large for the cpu site to multiply");
        }
        return (int) size;
    }

    /** The width of the panel that starts at a column. */
    public int width(int column) {
        return Math.min(geometry.panelWidth(), geometry.pad(columns - column));
    }

    /** The position of an element. */
    public int indexOf(int row, int column) {
        int first = column - column % geometry.panelWidth();
        return first * packedDepth() + row * width(first) + column - first;
    }

    /** Packs a whole matrix. */
    public void pack(float[] source, int at, int rowStride, int columnStride, float[] target, int base) {
        for (int column = 0; column < columns; column += geometry.panelWidth()) {
            packPanel(source, at, rowStride, columnStride, target, base, column);
        }
    }

    /** Packs one column, whose elements lie at the given offsets from {@code at}. */
    public void packColumn(float[] source, int at, int[] offsets, float[] target, int base, int column) {
        int first = base + indexOf(0, column);
        int step = indexOf(1, column) - indexOf(0, column);
        for (int row = 0; row < depth; row++) {
            target[first + row * step] = source[at + offsets[row]];
        }
    }

    /** Packs the panel that starts at a column. */
    public void packPanel(
            float[] source, int at, int rowStride, int columnStride, float[] target, int base, int column) {
        int width = width(column);
        int count = Math.min(width, columns - column);
        int from = at + column * columnStride;
        int to = base + column * packedDepth();
        // Stale values in unused lanes could be subnormal, which is slow on some processors.
        Arrays.fill(target, count < width ? to : to + depth * width, to + packedDepth() * width, 0);
        if (columnStride == 1) {
            for (int row = 0; row < depth; row++) {
                System.arraycopy(source, from + row * rowStride, target, to + row * width, count);
            }
            return;
        }
        for (int row = 0; row < depth; row++) {
            int rowAt = from + row * rowStride;
            int rowTo = to + row * width;
            for (int i = 0; i < count; i++) {
                target[rowTo + i] = source[rowAt + i * columnStride];
            }
        }
    }
}
