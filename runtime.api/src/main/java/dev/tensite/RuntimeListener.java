package dev.tensite;

import org.osgi.annotation.versioning.ConsumerType;

/** Hears of changes to sites. It is called on the thread that made the change, so it must return quickly. */
@ConsumerType
public interface RuntimeListener {
    default void deopted(Deopt deopt) {}

    /** A device was lost or hung, and its whole site is out. */
    default void lost(SiteStatus site) {}

    /** A new generation of a site has begun to serve in place of an earlier one. */
    default void swapped(SiteStatus before, SiteStatus after) {}
}
