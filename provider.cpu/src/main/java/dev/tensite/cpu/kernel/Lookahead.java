package dev.tensite.cpu.kernel;

/**
 * How a tile fetches weights for later tiles. One stream from memory stalls at every page and gets half the bandwidth
 * that a core can have, so weights are taken in spans, each read as three streams side by side from {@code ahead} on.
 * All sizes follow from the width of the panel.
 */
public final class Lookahead {
    private static final int STREAMS = 3;

    private Lookahead() {}

    public static int span(int width) {
        return Geometry.LEFT_TERMS * width;
    }

    /** The distance between two streams. */
    public static int gap(int width) {
        return span(width) / STREAMS;
    }

    /** How far each stream moves for one term. Two tiles fetch as much as one reads. */
    public static int step(int width) {
        return Math.ceilDiv(width, 2 * STREAMS);
    }

    /** How much one tile fetches in all. */
    public static int covered(int depth, int width) {
        return STREAMS * step(width) * depth;
    }

    /** Where the first stream stands when fetching has come as far as a single stream would at {@code progress}. */
    public static int position(int progress, int width) {
        int inSpan = progress % span(width);
        return progress - inSpan + inSpan / STREAMS;
    }
}
