package dev.tensite.site;

import java.time.Duration;
import org.osgi.annotation.versioning.ConsumerType;

/** The capability of a site whose kernels are slow at first. */
@ConsumerType
public interface WarmUp {
    /**
     * Starts warming up if need be, and waits; returns whether the programs prepared so far now run at full speed. So
     * prepare first: a site need not warm kernels that no program has asked for.
     */
    boolean awaitWarm(Duration timeout) throws InterruptedException;
}
