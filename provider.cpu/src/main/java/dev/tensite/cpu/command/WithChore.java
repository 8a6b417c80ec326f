package dev.tensite.cpu.command;

import dev.tensite.cpu.memory.Frame;
import dev.tensite.cpu.memory.Scratch;

/** A command with unrelated work as one more task, so that the other threads need not wait for that. */
final class WithChore extends ParallelCommand {
    private final ParallelCommand command;
    private final Command chore;

    WithChore(ParallelCommand command, Command chore) {
        this.command = command;
        this.chore = chore;
    }

    @Override
    protected int tasks() {
        return command.tasks() + 1;
    }

    @Override
    protected void runTask(Frame frame, int task, Scratch scratch) {
        if (task == 0) {
            chore.run(frame);
        } else {
            command.runTask(frame, task - 1, scratch);
        }
    }
}
