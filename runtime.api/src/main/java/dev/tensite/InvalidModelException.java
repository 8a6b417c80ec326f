package dev.tensite;

import org.jspecify.annotations.Nullable;

/** A model cannot be read, or breaks the rules of its format. */
public final class InvalidModelException extends BadRequestException {
    private static final long serialVersionUID = 1L;

    public InvalidModelException(String message) {
        super(message);
    }

    public InvalidModelException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
