package dev.tensite.site;

import dev.tensite.LimitExceededException;
import org.jspecify.annotations.Nullable;

/** The bounds that an executable must keep. Immutable. */
public final class PrepareOptions {
    private static final PrepareOptions DEFAULTS = new PrepareOptions(Integer.MAX_VALUE, Long.MAX_VALUE);

    private final int maxThreads;
    private final long maxCallBytes;

    private PrepareOptions(int maxThreads, long maxCallBytes) {
        this.maxThreads = maxThreads;
        this.maxCallBytes = maxCallBytes;
    }

    /** No bounds. */
    public static PrepareOptions defaults() {
        return DEFAULTS;
    }

    public PrepareOptions withMaxThreads(int threads) {
        return new PrepareOptions(threads, maxCallBytes);
    }

    public PrepareOptions withMaxCallBytes(long bytes) {
        return new PrepareOptions(maxThreads, bytes);
    }

    /** The most host threads that one run may use, the caller's included. */
    public int maxThreads() {
        return maxThreads;
    }

    /** The most scratch and output memory that one run may take; above it, throw {@link LimitExceededException}. */
    public long maxCallBytes() {
        return maxCallBytes;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof PrepareOptions options
                && maxThreads == options.maxThreads
                && maxCallBytes == options.maxCallBytes;
    }

    @Override
    public int hashCode() {
        return 31 * maxThreads + Long.hashCode(maxCallBytes);
    }
}
