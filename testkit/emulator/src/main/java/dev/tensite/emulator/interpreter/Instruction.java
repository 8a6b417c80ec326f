package dev.tensite.emulator.interpreter;

import dev.tensite.emulator.ptx.Statement;

/**
 * A decoded statement.
 *
 * @param guard the slot of its predicate, or {@link #UNGUARDED}
 */
record Instruction(Statement source, int guard, Step step) {
    static final int UNGUARDED = -1;
}
