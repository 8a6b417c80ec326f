package dev.tensite.cpu.command;

/**
 * Cuts a count into pieces of equal size, but for a smaller last one.
 *
 * @param step the size of a piece
 */
public record Split(int total, int step) {
    /** Simple elementwise work on fewer elements than this is not worth handing to another thread. */
    public static final int TASK_ELEMENTS = 16_384;

    /** Into as few pieces as {@code most} allows, as even as whole multiples of {@code unit} allow. */
    public static Split atMost(int total, int most, int unit) {
        return into(total, Math.ceilDiv(total, Math.max(most / unit, 1) * unit), unit);
    }

    public static Split into(int total, int pieces, int unit) {
        int even = Math.ceilDiv(Math.max(total, 1), Math.max(pieces, 1));
        return new Split(total, Math.ceilDiv(even, unit) * unit);
    }

    /** Into tasks, for items of the given number of elements each. */
    public static Split tasks(int items, long elementsEach) {
        return atMost(items, (int) (TASK_ELEMENTS / Math.max(elementsEach, 1)), 1);
    }

    public int count() {
        return Math.ceilDiv(total, step);
    }

    public int start(int piece) {
        return piece * step;
    }

    public int size(int piece) {
        return Math.min(step, total - piece * step);
    }

    public int end(int piece) {
        return start(piece) + size(piece);
    }
}
