package dev.tensite.core.call;

import dev.tensite.core.sites.Job;
import dev.tensite.core.trace.HostFunction;
import dev.tensite.program.Ints;
import org.jspecify.annotations.Nullable;

/**
 * One program of a call, and what follows it. Values pass between stages in slots, which are the ids of their symbols;
 * every replay of a trace numbers them alike. Compared by identity, because a stage is part of its successors' keys.
 */
final class Stage {
    /** What happens once the program has run. */
    sealed interface Ending {}

    /** The program's outputs are the function's results. */
    record Return() implements Ending {}

    /** A slot's value selects the next stage. */
    record Read(int slot) implements Ending {}

    /** A function runs on some slots and fills those from the stage's position on; their types select the next stage. */
    record OnHost(HostFunction function, Ints arguments) implements Ending {}

    /** Null if everything that the ending needs is already in a slot. */
    final @Nullable Job job;

    final Ints inputs;
    final Ints outputs;
    final Ending ending;

    /** How many symbols the trace had made when it ended here. */
    final int position;

    Stage(@Nullable Job job, Ints inputs, Ints outputs, Ending ending, int position) {
        this.job = job;
        this.inputs = inputs;
        this.outputs = outputs;
        this.ending = ending;
        this.position = position;
    }

    /** Keeps the job's executables alive, unless they are already closed. */
    boolean acquire() {
        return job == null || job.holds().acquire();
    }

    void release() {
        if (job != null) {
            job.holds().release();
        }
    }
}
