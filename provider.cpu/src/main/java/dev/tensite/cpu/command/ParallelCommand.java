package dev.tensite.cpu.command;

import dev.tensite.cpu.memory.Frame;
import dev.tensite.cpu.memory.Scratch;
import dev.tensite.cpu.pool.Job;

/** A command whose tasks can run on several threads. */
public abstract class ParallelCommand implements Command, Job<Frame> {
    protected abstract int tasks();

    protected abstract void runTask(Frame frame, int task, Scratch scratch);

    @Override
    public final void run(Frame frame) {
        frame.parallel(this, tasks());
    }

    @Override
    public final void run(Frame frame, int task, int seat) {
        // One command can take seconds on a large batch.
        if (task % 16 == 15) {
            frame.context().checkpoint();
        }
        runTask(frame, task, frame.scratch(seat));
    }
}
