package dev.tensite.cuda.kernel.call;

import dev.tensite.cuda.plan.Grid;
import dev.tensite.cuda.ptx.Code;
import dev.tensite.cuda.ptx.Val;
import java.util.OptionalInt;

/** Writes one kernel. Routines are records of all that the text depends on, and so of no extent. */
public interface Routine {
    /** The usual size of a block. */
    int THREADS = 256;

    String name();

    void write(Code code);

    default int threads() {
        return THREADS;
    }

    /** How many blocks the assembler must leave registers for on one multiprocessor, unless it may choose. */
    default OptionalInt residentBlocks() {
        return OptionalInt.empty();
    }

    /** The grid for one thread per item, in blocks of the usual size. */
    static Grid gridFor(int items) {
        return Grid.of(Math.ceilDiv(items, THREADS));
    }

    /** The item of a thread in such a grid. Threads beyond the last item end here. */
    static Val item(Code code, Val items) {
        Val item = code.block().mulAdd(THREADS, code.thread());
        code.exitUnless(item.below(items));
        return item;
    }
}
