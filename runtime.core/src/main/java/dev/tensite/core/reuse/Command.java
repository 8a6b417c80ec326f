package dev.tensite.core.reuse;

/**
 * What the policy knows of one step of a call.
 *
 * @param reusable whether the step is the same in every call, and the back end can record it
 */
public record Command(Phase phase, boolean reusable) {
    /** What a step is for. */
    public enum Phase {
        /** Work that happens once, such as uploading weights. */
        INITIALISATION,
        COMPUTE,
        /** Puts this call's inputs in place. */
        DYNAMIC_BINDING,
        /** Takes this call's results away. */
        RESULT_BINDING
    }
}
