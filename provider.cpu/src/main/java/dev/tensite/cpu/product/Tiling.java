package dev.tensite.cpu.product;

import dev.tensite.cpu.command.Split;
import dev.tensite.cpu.kernel.Arguments;
import dev.tensite.cpu.kernel.Geometry;
import dev.tensite.cpu.kernel.Kernel;
import dev.tensite.cpu.kernel.KernelSpec;
import dev.tensite.cpu.kernel.Kernels;
import dev.tensite.cpu.memory.Frame;
import dev.tensite.cpu.memory.Placed;
import dev.tensite.cpu.memory.Scratch;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Covers a block of a product with register tiles.
 *
 * <p>The tile reads its left operand from rows of a constant stride, so that it needs no arithmetic to find them. A left
 * block with more terms than fit such a row is kept as several chunks of terms, one after the other.
 */
public final class Tiling {
    private static final int STRIDE = Geometry.LEFT_STRIDE;

    /** Elements of the panels that stay in the second-level cache while all rows pass them. */
    private static final int GROUP = 24_576;

    private static final int CACHED = 1 << 15;

    private final PanelShape shape;
    private final int panelWidth;
    private final Split chunks;

    /** Columns in a group of panels. */
    private final int group;

    /** Set for a matrix that is too large to be in a near cache already. */
    private final @Nullable Kernel fetching;

    /** By half the number of rows, less one. */
    private final Kernel[] fullPanel;

    private final Kernel[] lastPanel;

    public Tiling(Kernels kernels, PanelShape shape) {
        this(kernels, shape, Geometry.LEFT_TERMS, 1);
    }

    /** For {@code matrices} of one shape that lie and are used one after the other. */
    public Tiling(Kernels kernels, PanelShape shape, int mostTerms, int matrices) {
        this.shape = shape;
        panelWidth = shape.geometry().panelWidth();
        chunks = Split.atMost(shape.depth(), mostTerms, 2);
        group = Math.max(1, GROUP / (chunks.step() * panelWidth)) * panelWidth;
        lastPanel = tiles(kernels, shape.width((shape.columns() - 1) / panelWidth * panelWidth));
        fullPanel = tiles(kernels, shape.width(0));
        fetching = (long) matrices * shape.size() < CACHED
                ? null
                : kernels.get(
                        new KernelSpec.Tile(Geometry.TILE_ROWS, shape.geometry().tileVectors(), true));
    }

    private static Kernel[] tiles(Kernels kernels, int width) {
        Kernel[] tiles = new Kernel[Geometry.TILE_ROWS / 2];
        for (int i = 0; i < tiles.length; i++) {
            tiles[i] = kernels.get(
                    new KernelSpec.Tile(2 * i + 2, width / kernels.geometry().lanes(), false));
        }
        return tiles;
    }

    /** How the terms are cut. */
    public Split chunks() {
        return chunks;
    }

    /** The room that one chunk of a left block takes. */
    public static int chunkSize(int rows) {
        return even(rows) * STRIDE;
    }

    public static int even(int count) {
        return (count + 1) & -2;
    }

    /** Copies chunks of some rows into the scratch, and points {@code x} of its arguments there. */
    public void load(
            Frame frame, Scratch scratch, Left left, int batch, int row, int rows, int firstChunk, int endChunk) {
        float[] block = scratch.floats(Scratch.Use.LEFT, (endChunk - firstChunk) * chunkSize(rows));
        for (int chunk = firstChunk; chunk < endChunk; chunk++) {
            int at = (chunk - firstChunk) * chunkSize(rows);
            int terms = chunks.size(chunk);
            scratch.loading.out.set(block, at, STRIDE);
            left.copy(frame, scratch, batch, row, rows, chunks.start(chunk), terms);
            padChunk(block, at, rows, terms);
        }
        scratch.arguments.x.set(block, 0, STRIDE);
    }

    /** Tiles take rows and terms in pairs. The extra term meets a zero, and so must not be NaN. */
    public static void padChunk(float[] block, int at, int rows, int terms) {
        if (terms != even(terms)) {
            for (int row = 0; row < rows; row++) {
                block[at + row * STRIDE + terms] = 0;
            }
        }
    }

    /** Gets dense rows of sums ready: zeros, or copies of some columns of a bias. */
    public static void start(
            Frame frame, float[] sums, int at, int rows, int stride, @Nullable Placed bias, int column) {
        int size = even(rows) * stride;
        if (bias == null) {
            Arrays.fill(sums, at, at + size, 0);
            return;
        }
        System.arraycopy(bias.region().floats(frame), bias.start() + column, sums, at, stride);
        for (int filled = stride; filled < size; filled *= 2) {
            System.arraycopy(sums, at, sums, at + filled, Math.min(filled, size - filled));
        }
    }

    /**
     * Computes a block as a {@link KernelSpec.Tile} does, with x as {@link #load} leaves it and y at the start of the packed
     * matrix. An odd number of rows is rounded up, so out needs a row to spare. Changes the arguments.
     *
     * @param column where the block starts, which is the start of a panel
     */
    public void multiply(Arguments a, int rows, int firstChunk, int endChunk, int column, int columns) {
        int left = a.x.offset;
        int packed = a.y.offset;
        int out = a.out.offset;
        a.y.stride = panelWidth * shape.packedDepth();
        int padded = shape.geometry().pad(columns);
        int done = 0;
        while (done < padded) {
            int whole = (padded - done) & -panelWidth;
            a.columns = whole == 0 ? padded - done : Math.min(whole, group);
            int panel = packed + (column + done) * shape.packedDepth();
            int width = Math.min(a.columns, panelWidth);
            for (int chunk = firstChunk; chunk < endChunk; chunk++) {
                a.x.offset = left + (chunk - firstChunk) * chunkSize(rows);
                a.y.offset = panel + chunks.start(chunk) * width;
                a.out.offset = out + done;
                a.depth = even(chunks.size(chunk));
                a.ahead = chunk + 1 < endChunk
                        ? a.y.offset + a.depth * width
                        : panel + a.columns * shape.packedDepth() + chunks.start(firstChunk) * width;
                passRows(a, even(rows));
            }
            done += a.columns;
        }
    }

    /**
     * Takes all rows past one chunk of a group of panels. Meanwhile the first two tiles fetch what comes next, so that
     * reading weights from memory overlaps with computing.
     */
    private void passRows(Arguments a, int rows) {
        Kernel[] tiles = a.columns < panelWidth ? lastPanel : fullPanel;
        boolean inBounds =
                a.ahead >= 0 && a.ahead + (a.columns + 2L * panelWidth) * shape.packedDepth() < a.y.floats.length;
        int fetches = inBounds && a.columns >= panelWidth ? 2 : 0;
        int left = rows;
        while (left > 0) {
            // Two rows cannot keep the multipliers busy, so eight are done as four and four.
            int height = left == Geometry.TILE_ROWS + 2 ? 4 : Math.min(left, Geometry.TILE_ROWS);
            if (fetching != null && fetches > 0 && height == Geometry.TILE_ROWS) {
                fetching.run(a);
                a.ahead += Geometry.fetchStep(panelWidth) * a.depth;
                fetches--;
            } else {
                tiles[height / 2 - 1].run(a);
            }
            a.x.offset += height * STRIDE;
            a.out.offset += height * a.out.stride;
            left -= height;
        }
    }
}
