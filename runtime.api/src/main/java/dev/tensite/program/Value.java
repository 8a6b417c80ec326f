package dev.tensite.program;

import dev.tensite.TensorType;
import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/** A dense row-major tensor in one program: an input, a constant or the output of a node. */
@ProviderType
public interface Value {
    /** The position in {@link Program#values()}. */
    int id();

    TensorType type();

    Optional<Constant> constant();

    /** The node that computes this value, unless it is an input or a constant. */
    Optional<Node> producer();
}
