package dev.tensite.cpu.product;

/** A batch of matrix products, in blocks that stay in the second-level cache until their epilogue is done. */
public final class Product extends ParallelCommand {
    /** This many products of centred bytes add up exactly in a float. */
    private static final int EXACT_TERMS = 256;

    private static final int MOST_TERMS = 384;
    private static final int MOST_ROWS = 132;
    private static final int MOST_COLUMNS = 256;

    /** Elements in a block of a narrow product. */
    private static final int NARROW_BLOCK = 4096;

    /** Multiply-adds below which a task is not worth handing to another thread. */
    private static final int SMALLEST_TASK = 200_000;

    /**
     * How the results of the batches are arranged in the matrix that the epilogue sees.
     *
     * @param sideBySide true for the groups of a convolution; otherwise batches lie below one another
     */
    public record Batches(int count, int rows, boolean sideBySide) {}

    private final Left left;
    private final Panels right;
    private final Batches batches;
    private final @Nullable Placed bias;
    private final boolean longSums;
    private final Pipeline epilogue;
    private final Tiling tiling;
    private final Split terms;
    private final Split rows;
    private final Split columns;

    /**
     * Makes the next command of an assembly.
     *
     * @param longSums whether the epilogue gets longs, added up from exact partial sums
     */
    public Product(
            Assembly assembly,
            Left left,
            Panels right,
            Batches batches,
            @Nullable Placed bias,
            boolean longSums,
            Pipeline epilogue) {
        this.left = left;
        this.right = right;
        this.batches = batches;
        this.bias = bias;
        this.longSums = longSums;
        this.epilogue = epilogue;
        PanelShape shape = right.shape();
        tiling = new Tiling(assembly.kernels(), shape);
        terms = Split.atMost(shape.depth(), longSums ? EXACT_TERMS : MOST_TERMS, 1);
        int width = shape.geometry().panelWidth();
        Split down = Split.atMost(batches.rows, Math.max(MOST_ROWS, NARROW_BLOCK / shape.columns()), Geometry.TILE_ROWS);
        Split across = Split.atMost(shape.columns(), left.copies() ? 2 * MOST_COLUMNS : MOST_COLUMNS, width);

        // Several tasks a thread even out their ends. Cutting the larger operand lets each thread read only its part.
        double work = (double) Math.max(batches.rows, Geometry.TILE_ROWS) * shape.size();
        int wanted = assembly.threads() == 1 ? 1 : Math.ceilDiv(6 * assembly.threads(), batches.count);
        wanted = (int) Math.min(wanted, work / SMALLEST_TASK);
        if (down.count() * across.count() < wanted && batches.rows < shape.columns() && !left.copies()) {
            across = Split.into(shape.columns(), Math.ceilDiv(wanted, down.count()), width);
        }
        if (down.count() * across.count() < wanted) {
            int pieces = Math.min(Math.ceilDiv(wanted, across.count()), batches.rows / (4 * Geometry.TILE_ROWS));
            down = Split.into(batches.rows, Math.max(pieces, down.count()), Geometry.TILE_ROWS);
        }
        if (down.count() * across.count() < wanted / 3) {
            across = Split.into(shape.columns(), Math.ceilDiv(wanted / 3, down.count()), width);
        }
        rows = down;
        columns = across;
        assembly.use(right.region());
    }

    @Override
    protected int tasks() {
        return batches.count * rows.count() * columns.count();
    }

    @Override
    protected void runTask(Frame frame, int task, Scratch scratch) {
        int blocks = rows.count() * columns.count();
        int batch = task / blocks;
        int block = task % blocks;
        boolean tall = rows.total() >= columns.total();
        int band = tall ? block / columns.count() : block % rows.count();
        int strip = tall ? block % columns.count() : block / rows.count();
        int row = rows.start(band);
        int height = rows.size(band);
        int column = columns.start(strip);
        int width = columns.size(strip);
        int resultRow = batches.sideBySide ? row : batch * batches.rows + row;
        int resultColumn = batches.sideBySide ? batch * columns.total() + column : column;

        Arguments a = scratch.arguments;
        int stride = right.shape().geometry().pad(width);
        float[] tile = scratch.floats(Scratch.Use.TILE, (height + 1) * stride);
        scratch.tile.set(tile, 0, stride);
        for (int part = 0; part < terms.count(); part++) {
            left.load(frame, scratch, batch, row, height, terms.start(part), terms.size(part));
            if (part > 0 && !longSums) {
                a.z.set(tile, 0, stride);
            } else if (bias != null) {
                bias.region().point(a.z, frame, bias.layout().offset() + resultColumn, 0);
            } else {
                a.z.set(scratch.zeros(stride), 0, 0);
            }
            right.region().point(a.y, frame, right.batches().offsetOf(batch), 0);
            a.out.set(tile, 0, stride);
            a.depth = terms.size(part);
            tiling.multiply(a, height, terms.start(part), column, width);
            if (longSums) {
                addToLongs(scratch, tile, height * stride, part == 0);
            }
        }
        epilogue.run(frame, scratch, resultRow, height, resultColumn, width, true);
    }

    private static void addToLongs(Scratch scratch, float[] partial, int count, boolean first) {
        long[] sums = scratch.longs(Scratch.Use.TILE, count);
        for (int i = 0; i < count; i++) {
            sums[i] = (first ? 0 : (int) sums[i]) + (int) partial[i];
        }
        scratch.tile.set(sums, 0, scratch.tile.stride);
    }
}
