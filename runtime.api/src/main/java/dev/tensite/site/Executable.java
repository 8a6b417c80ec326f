package dev.tensite.site;

import dev.tensite.Tensor;
import java.util.List;
import org.osgi.annotation.versioning.ConsumerType;

/** A prepared program. Many threads may run it at once. */
@ConsumerType
public interface Executable extends AutoCloseable {
    /**
     * Computes the outputs from inputs of exactly the program's types. Outputs must not share memory with constants or
     * with anything that the site reuses or frees.
     */
    List<Tensor> run(List<Tensor> inputs, CallContext context);

    /** Frees what belongs to this program alone. Called once, when no run is in progress. */
    @Override
    default void close() {}
}
