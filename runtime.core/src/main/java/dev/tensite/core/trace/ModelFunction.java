package dev.tensite.core.trace;

import java.util.List;

/**
 * Emits operations for inputs of concrete types and shapes. It must be deterministic, since a trace is replayed when a
 * value that was read turns out different, and it may be traced on several threads at once.
 */
@FunctionalInterface
public interface ModelFunction {
    List<Term> trace(Trace trace, List<Term> inputs);

    /** Whether tracing runs no code of the user's and needs no call, so that it may be done for shapes yet to come. */
    default boolean isPure() {
        return false;
    }
}
