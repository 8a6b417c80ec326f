package dev.tensite.admin;

import org.osgi.annotation.versioning.ProviderType;

/** One thing that the auto site did: a program that it had executed, or a site that it flushed. */
@ProviderType
public interface LedgerEntry {
    /** Counts the entries of this runtime from 0, those that have been dropped included. */
    long sequence();

    /** {@code execute} or {@code flush}. */
    String action();

    String site();

    /** As in {@link dev.tensite.Route.Leg#decision()}; {@code FLUSH} for a flush. */
    String decision();

    long uploadedBytes();

    long downloadedBytes();

    long synchronisations();
}
