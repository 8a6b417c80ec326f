package dev.tensite.cuda.run;

/**
 * The bounds on what an engine holds.
 *
 * @param memoryBytes for weights and arenas together
 * @param graphCapacity how many graphs are kept
 */
public record Limits(long memoryBytes, GraphUse graphUse, int graphCapacity) {
    /** When launches are captured as graphs. */
    public enum GraphUse {
        /** From a shape's second call on. */
        ON_DEMAND,
        /** In a shape's first call, until the seal. */
        PREPARE,
        OFF
    }
}
