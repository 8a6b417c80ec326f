package dev.tensite;

import org.jspecify.annotations.Nullable;

/** The request is above one of the stated limits. */
public final class LimitExceededException extends BadRequestException {
    private static final long serialVersionUID = 1L;

    public LimitExceededException(String message) {
        super(message);
    }

    public LimitExceededException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
