package dev.tensite.site;

import org.jspecify.annotations.Nullable;

/** A result of the site differs from the trusted one by more than rounding explains. */
public final class NumericalDivergenceException extends SiteException {
    private static final long serialVersionUID = 1L;

    public NumericalDivergenceException(String message) {
        super(message);
    }

    public NumericalDivergenceException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
