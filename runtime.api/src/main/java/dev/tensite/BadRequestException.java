package dev.tensite;

import org.jspecify.annotations.Nullable;

/** What the caller gave does not fit. Repeating the call cannot help, and no site is blamed. */
public class BadRequestException extends TensiteException {
    private static final long serialVersionUID = 1L;

    public BadRequestException(String message) {
        super(message);
    }

    public BadRequestException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
