package dev.tensite.core.trace;

import dev.tensite.LimitExceededException;
import dev.tensite.Tensor;
import java.util.List;

/**
 * Java code that runs between two programs of a call, for results whose shapes depend on values. It is kept with the
 * cached program and runs in many calls at once, so it must not use terms of the trace that made it; constants are
 * fine.
 */
@FunctionalInterface
public interface HostFunction {
    List<Tensor> apply(Host host, List<Tensor> arguments);

    /** The call that a host function runs in. */
    interface Host {
        /** Runs a function on the call's site. Its programs are cached by the function's identity and the types. */
        List<Tensor> call(ModelFunction function, List<Tensor> inputs);

        /** Throws if the call's deadline has passed or it was interrupted. */
        void checkpoint();

        /** Throws {@link LimitExceededException} if holding this much would be above the limit on a call's memory. */
        void checkMemory(long bytes);
    }
}
