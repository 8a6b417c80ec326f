package dev.tensite.site;

import org.osgi.annotation.versioning.ConsumerType;

/** The capability of a site that compiles kernels at run time and keeps them. */
@ConsumerType
public interface Recompile {
    /**
     * Makes later calls of {@link TensorExecutor#prepare} compile afresh. Executables that were prepared before must
     * work until they are closed. The runtime then starts a new generation, so the card's revision may change here.
     */
    void recompile();
}
