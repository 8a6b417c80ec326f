package dev.tensite.cpu.product;

import dev.tensite.LimitExceededException;
import dev.tensite.cpu.command.Split;
import dev.tensite.cpu.kernel.Arguments;
import dev.tensite.cpu.kernel.Geometry;
import dev.tensite.cpu.kernel.Kernel;
import dev.tensite.cpu.kernel.KernelSpec;
import dev.tensite.cpu.kernel.Kernels;
import dev.tensite.cpu.memory.Frame;
import dev.tensite.cpu.memory.Scratch;

/** Covers a block of a product with register tiles, one chunk of terms at a time. */
public final class Tiling {
    /** Elements of the panels that stay in the second-level cache while all rows pass them in one call. */
    static final int GROUP = KernelSpec.Tile.LONGEST_STREAM / 4 * 3;

    /** So few rows are soon past a group, and then do better with a smaller one. */
    private static final int FEW_ROWS = 32;

    private static final int WORTH_A_KERNEL = 1 << 14;
    private static final int MUCH_WORK = 1 << 21;
    private static final int SHORT_ROW = 128;

    private final PanelShape shape;
    private final int panelWidth;
    private final int tileRows;
    private final int gap;

    /** Columns in a group of panels. */
    private final int group;

    /** By the number of rows. Only those that the blocks need are set, since each takes time to warm up. */
    private final Kernel[] fullPanel = new Kernel[Geometry.TILE_ROWS + 1];

    private final Kernel[] lastPanel = new Kernel[Geometry.TILE_ROWS + 1];

    /** For blocks of a left operand whose heights are the pieces of {@code rows}. */
    public Tiling(Kernels kernels, PanelShape shape, Split rows, Left left, boolean clamps) {
        this(kernels, shape, rows, left.isInPlace() ? left.stride() : copyStride(shape), clamps);
    }

    /** The same for a left operand whose rows are {@code stride} apart; 0 if that varies. */
    public Tiling(Kernels kernels, PanelShape shape, Split rows, int stride) {
        this(kernels, shape, rows, stride, false);
    }

    private Tiling(Kernels kernels, PanelShape shape, Split rows, int stride, boolean clamps) {
        this.shape = shape;
        panelWidth = shape.panelWidth();
        gap = shape.gap();
        int elements = rows.total() <= FEW_ROWS ? GROUP / 2 : GROUP;
        group = Math.max(1, elements / (shape.chunks().step() * panelWidth)) * panelWidth;
        int lanes = shape.geometry().lanes();
        tileRows = shape.geometry().tileRows(panelWidth / lanes);
        int lastWidth = shape.width((shape.columns() - 1) / panelWidth * panelWidth);
        int vectors = shape.width(0) / lanes;
        for (int block : new int[] {rows.size(0), rows.size(rows.count() - 1)}) {
            int tiles = Math.ceilDiv(block, tileRows);
            for (int height : new int[] {Math.ceilDiv(block, tiles), block / tiles}) {
                fullPanel[height] = kernels.get(new KernelSpec.Tile(height, vectors));
                lastPanel[height] = kernels.get(new KernelSpec.Tile(height, lastWidth / lanes));
            }
        }
        // A height with an eighth of the tiles gets a kernel of its own, if the product is large enough to repay
        // compiling.
        int block = rows.size(0);
        int tiles = Math.ceilDiv(block, tileRows);
        boolean large = shape.size() >= WORTH_A_KERNEL || (long) shape.size() * rows.total() >= MUCH_WORK;
        int low = block / tiles;
        int taller = block - low * tiles;
        for (int height = Math.max(low, tileRows - 1); height <= low + 1; height++) {
            if (8 * (height == low ? tiles - taller : taller) > tiles) {
                fullPanel[height] = kernels.tile(height, vectors, large ? stride : 0, clamps);
            }
        }
    }

    /** Long rows share one stride, and so one kernel. */
    private static int copyStride(PanelShape shape) {
        int terms = shape.chunks().step();
        return Geometry.spread((terms > SHORT_ROW ? KernelSpec.Tile.MOST_TERMS : terms)
                + shape.geometry().lanes());
    }

    /** Points {@code x} of the scratch's arguments at a chunk of some rows: where they lie, or else at a copy. */
    public void load(Frame frame, Scratch scratch, Left left, int batch, int row, int rows, int chunk) {
        int first = shape.chunks().start(chunk);
        if (left.isInPlace()) {
            left.point(scratch.arguments.x, frame, batch, row, first);
            return;
        }
        int terms = shape.chunks().size(chunk);
        int stride = copyStride(shape);
        float[] block = scratch.floats(Scratch.Use.LEFT, rows * stride);
        scratch.loading.out.set(block, 0, stride);
        left.copy(frame, scratch, batch, row, rows, first, terms);
        clearPadding(block, 0, stride, rows, terms);
        scratch.arguments.x.set(block, 0, stride);
    }

    /** Terms beyond the last meet zeros, and so must not be NaN. */
    public void clearPadding(float[] block, int at, int stride, int rows, int terms) {
        for (int term = terms; term < shape.geometry().padTerms(terms); term++) {
            for (int row = 0; row < rows; row++) {
                block[at + row * stride + term] = 0;
            }
        }
    }

    /** Makes the next chunk start its sums from zero. */
    public static void begin(Arguments a, Scratch scratch, int columns) {
        a.start.set(scratch.zeros(columns), 0, 0);
        a.adds = false;
        a.clamps = false;
    }

    /**
     * Computes all chunks of a block, with y at the start of the packed matrix, for rows of x that hold all terms and zeros
     * after them. Changes the arguments.
     */
    public void multiplyAll(Arguments a, Scratch scratch, int rows, int column, int columns) {
        multiplyFirst(shape.depth(), a, scratch, rows, column, columns);
    }

    /** The same for sums that end after some terms. */
    public void multiplyFirst(int terms, Arguments a, Scratch scratch, int rows, int column, int columns) {
        int matrix = a.y.offset;
        a.gap = gap;
        for (int chunk = 0; shape.chunks().start(chunk) < terms; chunk++) {
            if (chunk > 0) {
                resume(a, scratch, columns);
                a.x.offset += shape.chunks().step();
            }
            a.y.offset = matrix + shape.start(chunk, column);
            int end = Math.min(terms, shape.chunks().end(chunk));
            multiply(a, rows, chunk, end - shape.chunks().start(chunk), columns);
        }
    }

    /** Makes the next chunk add to the sums so far. */
    public static void resume(Arguments a, Scratch scratch, int columns) {
        begin(a, scratch, columns);
        a.z.follow(a.out, false);
        a.adds = true;
    }

    /** Computes one chunk of a block as a {@link KernelSpec.Tile} does. Of the blocks of the arguments, only y moves. */
    public void multiply(Arguments a, int rows, int chunk, int columns) {
        multiply(a, rows, chunk, shape.chunks().size(chunk), columns);
    }

    private void multiply(Arguments a, int rows, int chunk, int terms, int columns) {
        if (Math.max(a.x.floats.length, a.y.floats.length) > KernelSpec.Tile.LONGEST_ARRAY) {
            throw new LimitExceededException("an operand of a matrix product has more than "
                    + KernelSpec.Tile.LONGEST_ARRAY + " elements, the limit of the cpu site");
        }
        a.extent = shape.geometry().padTerms(terms);
        a.depth = shape.geometry().padTerms(shape.chunks().size(chunk));
        int padded = shape.geometry().pad(columns);
        int done = 0;
        while (done < padded) {
            int whole = (padded - done) / panelWidth * panelWidth;
            a.columns = whole == 0 ? padded - done : Math.min(whole, group);
            passRows(a, rows);
            a.y.offset += a.columns * a.depth / shape.geometry().streams();
            moveRight(a, a.columns);
            done += a.columns;
        }
        moveRight(a, -padded);
    }

    /** Takes all rows past a group of panels, in tiles of nearly equal height: a flat one would leave multipliers idle. */
    private void passRows(Arguments a, int rows) {
        Kernel[] byHeight = a.columns < panelWidth ? lastPanel : fullPanel;
        int tiles = Math.ceilDiv(rows, tileRows);
        int low = rows / tiles;
        int tallRows = (rows - low * tiles) * (low + 1);
        if (tallRows > 0) {
            a.rows = tallRows;
            byHeight[low + 1].run(a);
        }
        moveDown(a, tallRows);
        a.rows = rows - tallRows;
        byHeight[low].run(a);
        moveDown(a, -tallRows);
    }

    private static void moveRight(Arguments a, int columns) {
        a.start.offset += columns;
        a.z.offset += columns;
        a.out.offset += columns;
    }

    private static void moveDown(Arguments a, int rows) {
        a.x.offset += rows * a.x.stride;
        a.z.offset += rows * a.z.stride;
        a.out.offset += rows * a.out.stride;
    }
}
