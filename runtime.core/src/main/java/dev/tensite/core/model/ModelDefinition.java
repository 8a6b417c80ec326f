package dev.tensite.core.model;

import dev.tensite.Port;
import dev.tensite.core.trace.ModelFunction;
import dev.tensite.core.trace.Term;
import dev.tensite.core.trace.Trace;
import java.util.List;
import java.util.Map;

/** A model as its front end gives it: a signature, and a function that can be traced. Thread-safe. */
public interface ModelDefinition {
    List<Port> inputs();

    List<Port> outputs();

    Map<String, String> metadata();

    /** Whether tracing runs no code of the user's, so that the runtime may trace when no call asked for it. */
    default boolean isPure() {
        return false;
    }

    /**
     * Emits the wanted outputs, under the rules of {@link ModelFunction}.
     *
     * @param inputs already checked against the ports; optional ones may be missing
     */
    List<Term> trace(Trace trace, Map<String, Term> inputs, List<String> outputs);
}
