package dev.tensite.site;

import org.jspecify.annotations.Nullable;

/** The site has no memory for this call now. It may have after freeing its caches. */
public final class SiteOutOfMemoryException extends SiteException {
    private static final long serialVersionUID = 1L;

    public SiteOutOfMemoryException(String message) {
        super(message);
    }

    public SiteOutOfMemoryException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
