package dev.tensite.program;

import org.osgi.annotation.versioning.ProviderType;

/** The lifetime of a model's weights. Compared by identity. */
@ProviderType
public interface Scope {
    /** The name of the model. */
    String name();
}
