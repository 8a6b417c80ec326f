package dev.tensite.site;

import org.osgi.annotation.versioning.ConsumerType;

/** The capability of a site that pools or caches memory. */
@ConsumerType
public interface TrimMemory {
    /** Frees what can be made again, and returns how many bytes that was. */
    long trimMemory();
}
