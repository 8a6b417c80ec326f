package dev.tensite.core.trace;

import dev.tensite.Tensor;
import dev.tensite.UnsupportedException;
import java.util.List;

/** Ends a program in the middle of a trace, so that tracing can go on with real values. */
public interface Breaks {
    /** For traces that must yield a single program. */
    Breaks NONE = new Breaks() {
        @Override
        public Tensor read(Trace trace, Term term) {
            throw new UnsupportedException("a computed value decides a shape or a branch");
        }

        @Override
        public List<Term> host(Trace trace, HostFunction function, List<Term> arguments) {
            throw new UnsupportedException("a step must run on the host");
        }
    };

    Tensor read(Trace trace, Term term);

    /** Returns the function's results as new {@linkplain Trace#input inputs} of the trace. */
    List<Term> host(Trace trace, HostFunction function, List<Term> arguments);
}
