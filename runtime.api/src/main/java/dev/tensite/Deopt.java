package dev.tensite;

import java.time.Instant;
import org.osgi.annotation.versioning.ProviderType;

/** Bars programs of one fingerprint from one generation of a site. */
@ProviderType
public interface Deopt {
    String site();

    long generation();

    long fingerprint();

    /** One of {@code assembly_failed}, {@code numerical_divergence} and {@code cuda_error}, or a later addition. */
    String reason();

    String detail();

    Instant time();
}
