package dev.tensite;

import org.jspecify.annotations.Nullable;

/** The deadline of a call passed, or its thread was interrupted, in which case the thread stays marked so. */
public final class CancelledException extends TensiteException {
    private static final long serialVersionUID = 1L;

    public CancelledException(String message) {
        super(message);
    }

    public CancelledException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
