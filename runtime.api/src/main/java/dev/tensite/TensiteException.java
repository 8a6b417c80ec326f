package dev.tensite;

import org.jspecify.annotations.Nullable;

/** Any failure that Tensite reports. The message names the thing, the cause and, where there is one, the way out. */
public class TensiteException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public TensiteException(String message) {
        super(message);
    }

    public TensiteException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
