package dev.tensite.cpu.product;

/** Covers a block of a product with register tiles. */
public final class Tiling {
    private final PanelShape shape;
    private final int panelWidth;

    /** By half the number of rows, less one. */
    private final Kernel[] fullPanel;

    private final Kernel[] lastPanel;

    public Tiling(Kernels kernels, PanelShape shape) {
        this.shape = shape;
        panelWidth = shape.geometry().panelWidth();
        lastPanel = tiles(kernels, shape.width((shape.columns() - 1) / panelWidth * panelWidth));
        fullPanel = tiles(kernels, shape.width(0));
    }

    private static Kernel[] tiles(Kernels kernels, int width) {
        Kernel[] tiles = new Kernel[Geometry.TILE_ROWS / 2];
        for (int i = 0; i < tiles.length; i++) {
            tiles[i] = kernels.get(new KernelSpec.Tile(2 * i + 2, width / kernels.geometry().lanes()));
        }
        return tiles;
    }

    /**
     * Computes {@code out = z + x * y} for a block. The caller sets up the arguments as for one {@link KernelSpec.Tile},
     * with y at the start of the packed matrix. An odd number of rows is rounded up, so the offsets, z and out need a row
     * to spare.
     *
     * @param firstTerm the row of the packed matrix at which the sums start
     * @param column where the block starts, which is the start of a panel
     */
    public void multiply(Arguments a, int rows, int firstTerm, int column, int columns) {
        int packed = a.y.offset;
        int start = a.z.offset;
        int out = a.out.offset;
        // A panel stays in the nearest cache while all rows pass it.
        for (int done = 0; done < columns; done += panelWidth) {
            int width = shape.width(column + done);
            Kernel[] tiles = width == panelWidth ? fullPanel : lastPanel;
            a.y.offset = packed + (column + done) * shape.depth() + firstTerm * width;
            int row = 0;
            while (row < rows) {
                int height = height(rows - row);
                a.first = row;
                a.z.offset = start + row * a.z.stride + done;
                a.out.offset = out + row * a.out.stride + done;
                tiles[height / 2 - 1].run(a);
                row += height;
            }
        }
    }

    /** Two rows cannot keep the multipliers busy, so eight are done as four and four. */
    private static int height(int rowsLeft) {
        int even = (rowsLeft + 1) & -2;
        return even == Geometry.TILE_ROWS + 2 ? 4 : Math.min(even, Geometry.TILE_ROWS);
    }

    /** Points the arguments at evenly spaced rows of a left operand. */
    public static void evenRows(Scratch scratch, float[] array, int offset, int stride, int rows) {
        int[] offsets = scratch.ints(Scratch.Use.LEFT, rows + 1);
        for (int row = 0; row < rows; row++) {
            offsets[row] = row * stride;
        }
        offsets[rows] = 0;
        scratch.arguments.offsets = offsets;
        scratch.arguments.x.set(array, offset, 0);
    }
}
