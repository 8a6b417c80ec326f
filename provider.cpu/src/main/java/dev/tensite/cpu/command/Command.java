package dev.tensite.cpu.command;

import dev.tensite.cpu.memory.Frame;

/** One step of a prepared program. Immutable: all that changes during a call is in the frame. */
@FunctionalInterface
public interface Command {
    void run(Frame frame);
}
