package dev.tensite.formats.onnx.file;

import dev.tensite.LimitExceededException;

/** Bounds on what a model file may ask for. They lie well above what exporters write. */
public final class ModelLimits {
    /** Nodes in all graphs, with each call of a function counted as its body. */
    public static final int NODES = 250_000;

    /** Inputs, outputs, attributes and weights of all nodes and graphs, counted in the same way. */
    public static final int CONNECTIONS = 2_000_000;

    /** Nodes visited in one trace, which repeats those of a loop that is traced trip by trip. */
    public static final int VISITS = 5_000_000;

    /** Elements of a sequence, or of a tensor that decides a shape. */
    public static final int LIST_LENGTH = 100_000;

    /** Subgraphs and function calls inside one another. */
    public static final int NESTING = 48;

    /** The dense size that sparse tensors may have in all, beyond {@link #SPARSE_RATIO} times the model's size. */
    public static final long SPARSE_BYTES = 32L << 20;

    public static final int SPARSE_RATIO = 100;

    /** Trips of one loop. */
    public static final int LOOP_TRIPS = 10_000_000;

    /** Trips of a loop that works on sequences, since each of its trips is traced. */
    public static final int UNROLLED_TRIPS = 10_000;

    private ModelLimits() {}

    /** Refuses a count above its limit. */
    public static void check(long count, int limit, String what) {
        if (count > limit) {
            throw new LimitExceededException("the model has more " + what + " than the limit of " + limit);
        }
    }

    public static LimitExceededException tooDeep() {
        return new LimitExceededException(
                "subgraphs and functions are nested deeper than the limit of " + NESTING + " levels");
    }
}
