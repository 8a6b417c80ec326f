package dev.tensite.site;

import java.time.Duration;
import org.osgi.annotation.versioning.ConsumerType;

/** The capability of a site whose kernels are slow at first. */
@ConsumerType
public interface WarmUp {
    /** Starts warming up if need be, and waits; returns whether the site is now at full speed. */
    boolean awaitWarm(Duration timeout) throws InterruptedException;
}
