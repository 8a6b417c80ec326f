package dev.tensite.cpu.pool;

/** Work that is split into numbered, independent tasks. */
@FunctionalInterface
public interface Job<C> {
    /**
     * Runs one task.
     *
     * @param seat tells the threads of one job apart: 0 is the caller, and all are below {@link Team#seats()}
     */
    void run(C context, int task, int seat);
}
