package dev.tensite.cpu.pipeline;

import dev.tensite.cpu.kernel.Arguments;
import dev.tensite.cpu.kernel.Block;
import dev.tensite.cpu.kernel.Kernel;
import dev.tensite.cpu.kernel.KernelSpec;
import dev.tensite.cpu.kernel.Kernels;
import dev.tensite.cpu.memory.Frame;
import dev.tensite.cpu.memory.Layout;
import dev.tensite.cpu.memory.Region;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** An operand or the result of a pipeline, seen as a matrix whose rows need not be evenly spaced. */
final class Matrix {
    private static final int WORTH_A_KERNEL = 8192;

    private final Region region;
    private final Layout rows;
    private final int columnStride;

    /** Rows are evenly spaced within runs of this length. */
    private final int run;

    private final int rowStride;

    /** Set if each row is one float, repeated. */
    private final @Nullable Kernel fill;

    /** Set if the columns are runs of adjacent floats. */
    private final @Nullable Kernel transpose;

    private final int lanes;

    /** The last axis of {@code layout} gives the columns, and all others the rows. */
    Matrix(Kernels kernels, Region region, Layout layout) {
        this.region = region;
        rows = layout.leading(layout.rank() - 1).merged();
        columnStride = layout.extent(-1) == 1 ? 1 : layout.stride(-1);
        run = rows.extent(-1);
        rowStride = rows.stride(-1);
        fill = columnStride == 0 && !isRepeated() && !isWide() ? kernels.get(new KernelSpec.Fill()) : null;
        lanes = kernels.geometry().lanes();
        boolean across = isTransposed() && rowStride == 1 && !isWide() && Math.min(run, layout.extent(-1)) >= lanes;
        transpose = across && layout.size() >= WORTH_A_KERNEL ? kernels.get(new KernelSpec.Transpose()) : null;
    }

    boolean isWide() {
        return region.isWide();
    }

    /** Whether all rows are the same. */
    boolean isRepeated() {
        return rows.rank() == 1 && rowStride == 0;
    }

    /** Whether each row follows the one before without a gap. */
    boolean isDense(int columns) {
        return rows.rank() == 1 && columnStride == 1 && (rowStride == columns || run == 1);
    }

    boolean isTransposed() {
        return Math.abs(columnStride) > 1;
    }

    /** Shortens a block so that it stays within a run, if that lets kernels use it in place. */
    int limit(int row, int count) {
        return rows.rank() == 1 || columnStride != 1 || run < 4 ? count : Math.min(count, run - row % run);
    }

    /** Points a block at these rows, if kernels can use them where they are. */
    boolean point(Block block, Frame frame, int row, int count, int column) {
        if (columnStride != 1 || (rows.rank() > 1 && row % run + count > run)) {
            return false;
        }
        region.point(block, frame, rows.offsetOf(row) + column, rowStride);
        return true;
    }

    /** Points a block at a dense matrix, cut into rows of another width. */
    void pointFlat(Block block, Frame frame, int index, int width) {
        region.point(block, frame, rows.offset() + index, width);
    }

    /** Copies rows into a block whose rows are whole vectors. */
    void load(Arguments a, Block block, Frame frame, int row, int count, int column, int columns) {
        if (fill == null && (transpose == null || columns < lanes)) {
            transfer(true, block, frame, row, count, column, columns);
            return;
        }
        int done = 0;
        while (done < count) {
            int height = Math.min(count - done, run - (row + done) % run);
            int from = rows.offsetOf(row + done) + column * columnStride;
            a.rows = height;
            a.out.set(block.floats, block.offset + done * block.stride, block.stride);
            if (fill != null) {
                a.columns = block.stride;
                region.point(a.x, frame, from, rowStride);
                fill.run(a);
            } else if (transpose != null && (height >= lanes || done == 0)) {
                // At the start of a block there is room for more rows than are wanted.
                a.rows = Math.max(height, lanes);
                a.columns = columns;
                region.point(a.x, frame, from, columnStride);
                transpose.run(a);
            } else {
                transfer(true, a.out, frame, row + done, height, column, columns);
            }
            done += height;
        }
    }

    /** Copies rows into a block, or out of it. */
    void transfer(boolean load, Block block, Frame frame, int row, int count, int column, int columns) {
        Object memory = region.array(frame);
        Object register = region.isWide() ? block.longs : block.floats;
        int done = 0;
        while (done < count) {
            int at = region.base() + rows.offsetOf(row + done) + column * columnStride;
            int end = Math.min(count, done + run - (row + done) % run);
            // Memory is walked along its smaller stride; the block is in the nearest cache either way.
            boolean down =
                    isTransposed() && Math.abs(rowStride) < Math.abs(columnStride) && end - done >= 8 && rowStride != 0;
            int inBlock = block.offset + done * block.stride;
            int lines = down ? columns : end - done;
            int length = down ? end - done : columns;
            int step = down ? rowStride : columnStride;
            int blockStep = down ? block.stride : 1;
            for (int line = 0; line < lines; line++) {
                if (load) {
                    copy(memory, at, step, register, inBlock, blockStep, length);
                } else {
                    copy(register, inBlock, blockStep, memory, at, step, length);
                }
                at += down ? columnStride : rowStride;
                inBlock += down ? 1 : block.stride;
            }
            done = end;
        }
    }

    /** Copies a block out to a dense matrix, as {@link #pointFlat} sees it. */
    void storeFlat(Block block, Frame frame, int index, int count, int width) {
        Object register = region.isWide() ? block.longs : block.floats;
        for (int row = 0; row < count; row++) {
            int at = region.base() + rows.offset() + index + row * width;
            System.arraycopy(register, block.offset + row * block.stride, region.array(frame), at, width);
        }
    }

    private static void copy(Object source, int from, int step, Object target, int to, int targetStep, int count) {
        if (source instanceof float[] floats) {
            copy(floats, from, step, (float[]) target, to, targetStep, count);
            return;
        }
        long[] longs = (long[]) source;
        long[] copies = (long[]) target;
        for (int i = 0; i < count; i++) {
            copies[to + i * targetStep] = longs[from + i * step];
        }
    }

    private static void copy(float[] source, int from, int step, float[] target, int to, int targetStep, int count) {
        if (step == 1 && targetStep == 1) {
            System.arraycopy(source, from, target, to, count);
        } else if (step == 0 && targetStep == 1) {
            Arrays.fill(target, to, to + count, source[from]);
        } else {
            for (int i = 0; i < count; i++) {
                target[to + i * targetStep] = source[from + i * step];
            }
        }
    }
}
