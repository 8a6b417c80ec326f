package dev.tensite.formats.onnx.file;

import dev.tensite.LimitExceededException;

/** Bounds on what a model file may ask for. They lie well above what exporters write. */
public final class ModelLimits {
    /** Nodes in all graphs, with each call of a function counted as its body. */
    public static final int NODES = 250_000;

    /** Named values, counted in the same way. */
    public static final int VALUES = 1_000_000;

    /** Subgraphs and function calls inside one another. */
    public static final int NESTING = 48;

    /** The dense size of all sparse tensors together, which the length of the file says nothing about. */
    public static final long SPARSE_BYTES = 2L << 30;

    /** Trips of one loop. */
    public static final int LOOP_TRIPS = 10_000_000;

    /** Trips of a loop that works on sequences, since each of its trips is traced. */
    public static final int UNROLLED_TRIPS = 10_000;

    private ModelLimits() {}

    public static LimitExceededException tooDeep() {
        return new LimitExceededException(
                "subgraphs and functions are nested deeper than the limit of " + NESTING + " levels");
    }
}
