package dev.tensite.cuda.plan;

/**
 * A PTX module with one entry. Equal kernels have the same text, so a kernel is the key of its loaded module. It holds
 * no extent and nothing of a model, and it uses no dynamic shared memory.
 */
public interface Kernel {
    /** The name of the entry. Different kernels may share one. */
    String name();

    /** Writes the module, which takes up to a few milliseconds. */
    String ptx();
}
