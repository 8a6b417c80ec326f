package dev.tensite;

import org.osgi.annotation.versioning.ProviderType;

/** A snapshot of one site. */
@ProviderType
public interface SiteStatus {
    String name();

    String revision();

    /** Numbers the registrations of sites in this runtime; a swap or a recompile gives a higher one. */
    long generation();

    /** What the site computes on, for people. */
    String device();

    Health health();
}
