package dev.tensite.admin;

import dev.tensite.BadRequestException;
import java.nio.file.Path;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Records of which kernels ran, kept while the {@code telemetry} setting is {@code coarse} or {@code detailed}, and
 * metrics, which are always kept. Nothing is written but by a flush.
 */
@ProviderType
public interface Telemetry {
    /**
     * Flushes to the folder of this hardware's profile.
     *
     * @throws BadRequestException if no profile has been stored, in which case nothing is written
     */
    Flushed flush();

    /**
     * Replaces {@code dispatches.jsonl} and {@code misses.jsonl} in a folder, each atomically, with all records since the
     * last reset. The folder is made if need be, and the records are kept.
     */
    Flushed flushTo(Path folder);

    /** Drops the records. The metrics stay. */
    void reset();

    /** The metrics in Prometheus's text format, version 0.0.4. */
    String metrics();

    /** What a flush wrote. */
    @ProviderType
    interface Flushed {
        Path folder();

        /** The lines in {@code dispatches.jsonl}. */
        int dispatches();

        /** The lines in {@code misses.jsonl}. */
        int misses();

        /** The dispatches and misses since the last reset that are in no line, because the records were at their bound. */
        long dropped();
    }
}
