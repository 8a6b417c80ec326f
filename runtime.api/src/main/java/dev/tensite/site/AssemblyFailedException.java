package dev.tensite.site;

import org.jspecify.annotations.Nullable;

/** The site could not compile a kernel. The message carries the log of the compiler. */
public final class AssemblyFailedException extends SiteException {
    private static final long serialVersionUID = 1L;

    public AssemblyFailedException(String message) {
        super(message);
    }

    public AssemblyFailedException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
