package dev.tensite.core.trace;

import java.util.List;

/** One trip of a counted loop. It may use any term from outside; what does not vary by trip is computed once. */
@FunctionalInterface
public interface LoopBody {
    /** Returns the next carried values, followed by those to stack. */
    List<Term> trip(List<Term> carried, List<Term> slices);
}
