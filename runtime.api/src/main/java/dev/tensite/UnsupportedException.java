package dev.tensite;

import org.jspecify.annotations.Nullable;

/** The model or program is valid, but needs something that Tensite or the site does not have. */
public final class UnsupportedException extends TensiteException {
    private static final long serialVersionUID = 1L;

    public UnsupportedException(String message) {
        super(message);
    }

    public UnsupportedException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
