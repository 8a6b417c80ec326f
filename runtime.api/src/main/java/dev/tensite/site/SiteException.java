package dev.tensite.site;

import dev.tensite.TensiteException;
import org.jspecify.annotations.Nullable;

/** A site failed on a good request. Subclasses say more; this class itself is any other device failure. */
public class SiteException extends TensiteException {
    private static final long serialVersionUID = 1L;

    public SiteException(String message) {
        super(message);
    }

    public SiteException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
