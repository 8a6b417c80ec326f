package dev.tensite.auto.policy;

import dev.tensite.site.SiteException;

/** A device's result is not good enough to use, nor bad enough to deopt for. It never reaches a caller. */
public final class DoubtfulResultException extends SiteException {
    private static final long serialVersionUID = 1L;

    public DoubtfulResultException(String message) {
        super(message);
    }
}
