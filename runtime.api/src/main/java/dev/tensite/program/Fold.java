package dev.tensite.program;

/** How many elements become one. Bool takes only {@link #MIN} and {@link #MAX}; both give NaN if any element is. */
public enum Fold {
    /** Starts from 0. */
    SUM,
    /** Starts from 1. */
    PRODUCT,
    /** Starts from the type's largest value, infinity for floats. */
    MIN,
    /** Starts from the type's smallest value, minus infinity for floats. */
    MAX
}
