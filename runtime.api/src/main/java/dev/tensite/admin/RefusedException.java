package dev.tensite.admin;

import dev.tensite.TensiteException;

/** The {@link Installer} did not make a change, and the sites serve as before. */
public final class RefusedException extends TensiteException {
    private static final long serialVersionUID = 1L;

    public RefusedException(String message) {
        super(message);
    }
}
