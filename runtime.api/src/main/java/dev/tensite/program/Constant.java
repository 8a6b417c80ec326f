package dev.tensite.program;

import dev.tensite.Tensor;
import dev.tensite.TensorType;
import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/**
 * A tensor that is known before any call. One with a scope is a weight: the same instance appears in the programs for
 * every input shape, so a site keys its packed or uploaded copy by identity and frees it when the scope is released.
 * One without a scope belongs to its program, and so does any copy of it.
 */
@ProviderType
public interface Constant {
    TensorType type();

    /**
     * The elements, readable until the scope is released. A large weight that is derived from others is computed on
     * each request and not kept, so ask once.
     */
    Tensor tensor();

    Optional<Scope> scope();
}
