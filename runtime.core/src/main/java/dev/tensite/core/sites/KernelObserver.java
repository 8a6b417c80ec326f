package dev.tensite.core.sites;

import dev.tensite.program.Node;
import dev.tensite.site.CallContext;

/** Receives what sites report of the kernels in a call; see {@link CallContext}. */
public interface KernelObserver {
    void kernel(Node node, String kernel, long nanos);

    default void miss(Node node, String fallback) {}

    /** All reports of one program's run have arrived, which may be none. */
    default void complete() {}
}
