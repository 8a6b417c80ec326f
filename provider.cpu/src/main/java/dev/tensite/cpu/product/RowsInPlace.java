package dev.tensite.cpu.product;

/**
 * A left operand whose rows lie anywhere, each with its terms side by side.
 *
 * @param starts the position of each row, those of one batch after those of another
 */
public record RowsInPlace(Region region, Layout starts, int rowsPerBatch) implements Left {
    @Override
    public void load(Frame frame, Scratch scratch, int batch, int row, int rows, int firstTerm, int terms) {
        if (firstTerm == 0) {
            int[] offsets = scratch.ints(Scratch.Use.LEFT, rows + 1);
            for (int i = 0; i < rows; i++) {
                offsets[i] = starts.offsetOf(batch * rowsPerBatch + row + i);
            }
            offsets[rows] = offsets[0];
            scratch.arguments.offsets = offsets;
        }
        region.point(scratch.arguments.x, frame, firstTerm, 0);
    }

    @Override
    public boolean copies() {
        return false;
    }
}
