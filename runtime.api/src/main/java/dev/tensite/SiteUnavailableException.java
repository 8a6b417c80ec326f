package dev.tensite;

import org.jspecify.annotations.Nullable;

/** The site that a model asks for is not installed, is absent or is out. */
public final class SiteUnavailableException extends TensiteException {
    private static final long serialVersionUID = 1L;

    public SiteUnavailableException(String message) {
        super(message);
    }

    public SiteUnavailableException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
