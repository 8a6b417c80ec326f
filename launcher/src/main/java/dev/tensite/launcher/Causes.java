package dev.tensite.launcher;

import java.util.Objects;
import java.util.stream.Stream;

/** Puts a chain of exceptions into one line. */
final class Causes {
    private static final int MAX_DEPTH = 16;

    private Causes() {}

    /** The outermost message, which says what was tried, and the innermost cause, which says why it failed. */
    static String describe(Throwable failure) {
        String tried = Objects.requireNonNullElse(failure.getMessage(), failure.toString());
        Throwable root = Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .limit(MAX_DEPTH)
                .toList()
                .getLast();
        return failure.getCause() == null ? tried : tried + " (" + root + ")";
    }
}
