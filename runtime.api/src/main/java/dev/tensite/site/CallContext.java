package dev.tensite.site;

import dev.tensite.CancelledException;
import dev.tensite.program.Node;
import java.time.Duration;
import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/** What a site may ask about the call that it serves, and where it reports what it did. */
@ProviderType
public interface CallContext {
    /** A context with no deadline that observes nothing, for running a site outside a runtime. */
    static CallContext unobserved() {
        return Unobserved.INSTANCE;
    }

    /**
     * Throws {@link CancelledException} if the deadline has passed or the caller was interrupted. Cheap; call it
     * between kernels, from any thread.
     */
    void checkpoint();

    /** The time left until the deadline, if there is one. */
    Optional<Duration> remaining();

    /** Whether anyone reads {@link #kernel} and {@link #miss}. If not, a site can skip timing its kernels. */
    boolean isObserved();

    /** Reports the kernel that computed a node, and its time; negative if the site did not measure it. */
    void kernel(Node node, String kernel, long nanos);

    /** Reports that a node had no specific kernel, and what served instead. */
    void miss(Node node, String fallback);

    /** Reports bytes copied to and from a device. */
    void moved(long uploaded, long downloaded);

    /** Reports that the host waited for a device. */
    void synchronised();

    /**
     * Reports time that a device which is {@linkplain DeviceIdentity#asNonPhysical not physical} would have taken. The
     * sum of a run's reports counts in place of the time that passed. Reports of a physical device are ignored.
     */
    default void modeled(long nanos) {}
}
