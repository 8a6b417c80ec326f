package dev.tensite.cuda.plan;

import dev.tensite.program.Scope;
import java.lang.foreign.MemorySegment;
import java.util.Optional;

/**
 * Constant bytes that kernels read: one or more constants in the form that a kernel wants. Equal weights have the same
 * bytes, and the plans for all input shapes of a model name equal weights, so a weight is the key of its device copy.
 */
public interface Weight {
    /** The scope whose release frees the copy. Without one, the copy belongs to the plan. */
    Optional<Scope> scope();

    /** At least 1. */
    long byteSize();

    /** Computes the bytes, on each request. They may be on the heap, and read-only. */
    MemorySegment bytes();
}
