package dev.tensite.emulator.interpreter;

import dev.tensite.emulator.memory.AddressSpace;
import dev.tensite.emulator.memory.DeviceFault;
import dev.tensite.emulator.memory.RaceWatch;
import dev.tensite.emulator.ptx.Entry;
import dev.tensite.emulator.ptx.Statement;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs the blocks of one launch, one after another. Of the threads that can run, those at the earliest instruction go
 * first, so threads that took different branches meet again where the branches join.
 */
final class Block {
    private static final int NO_BARRIER = -1;

    private final Kernel kernel;
    private final Launch launch;
    private final int threads;
    private final Lanes all;
    private final Lanes none;
    private final int[] scratch;
    private final RaceWatch globalWatch;
    private final RaceWatch sharedWatch;
    private AddressSpace shared = AddressSpace.shared();

    /** For each slot, its value in each thread, and the threads that have given it one. */
    private final long[] @Nullable [] values;

    private final Lanes[] written;

    /** For each instruction, the threads that are to go on there. */
    private final Lanes[] waiting;

    private final BitSet waitedAt = new BitSet();
    private Lanes active;
    private int counter;
    private Lanes arrived;
    private int barrier = NO_BARRIER;

    Block(Kernel kernel, Launch launch) {
        this.kernel = kernel;
        this.launch = launch;
        threads = (int) launch.block().count();
        scratch = new int[threads];
        all = Lanes.all(threads);
        none = Lanes.none(threads);
        active = none;
        arrived = none;
        globalWatch = new RaceWatch(kernel.narrowestAccess(Space.GLOBAL));
        sharedWatch = new RaceWatch(kernel.narrowestAccess(Space.SHARED));
        values = new long[kernel.slots().size()][];
        written = new Lanes[values.length];
        waiting = new Lanes[kernel.instructions().size() + 1];
        Arrays.fill(waiting, none);
    }

    /** Runs all blocks. They go backwards, since a kernel may rely on no order. */
    void runGrid() {
        try {
            for (long index = launch.grid().count() - 1; index >= 0; index--) {
                start(index);
                run(index);
            }
        } finally {
            globalWatch.forget();
        }
    }

    Launch launch() {
        return launch;
    }

    /** An int for each thread, for use within one instruction. */
    int[] scratch() {
        return scratch;
    }

    AddressSpace memory(Space space) {
        return space == Space.GLOBAL ? launch.global() : shared;
    }

    RaceWatch watch(Space space) {
        return space == Space.GLOBAL ? globalWatch : sharedWatch;
    }

    boolean isWritten(int slot, Lanes lanes) {
        return written[slot].covers(lanes);
    }

    long[] read(int slot, Lanes lanes) {
        if (!isWritten(slot, lanes)) {
            String register = ((Slot.Register) kernel.slots().get(slot)).name();
            throw DeviceFault.undefined(
                    "thread " + lanes.minus(written[slot]).runs()[0] + ": reads uninitialised register " + register);
        }
        return row(slot);
    }

    /** A slot's values, which the caller is about to set for these threads. */
    long[] write(int slot, Lanes lanes) {
        written[slot] = written[slot].plus(lanes);
        return row(slot);
    }

    void branch(Lanes lanes, int target) {
        // The others wait too, since a backward branch comes before them.
        resume(active.minus(lanes), counter + 1);
        resume(lanes, target);
        active = none;
    }

    void exit(Lanes lanes) {
        active = active.minus(lanes);
    }

    void arrive(Lanes lanes) {
        if (barrier != NO_BARRIER && barrier != counter) {
            int other = kernel.instructions().get(barrier).source().line();
            throw DeviceFault.undefined("other threads of the block wait at the barrier in line " + other);
        }
        barrier = counter;
        arrived = arrived.plus(lanes);
        active = active.minus(lanes);
    }

    private void start(long index) {
        boolean first = index == launch.grid().count() - 1;
        for (int slot = 0; slot < values.length; slot++) {
            Slot source = kernel.slots().get(slot);
            written[slot] = source instanceof Slot.Register ? none : all;
            if (first || source instanceof Slot.Special) {
                initialise(slot, source, index);
            }
        }
        shared = AddressSpace.shared();
        for (Entry.Shared variable : kernel.entry().shared()) {
            shared.add("shared variable " + variable.name(), variable.bytes(), variable.alignment());
        }
        sharedWatch.forget();
        sharedWatch.startBlock();
        globalWatch.startBlock();
        resume(all, 0);
    }

    private void initialise(int slot, Slot source, long block) {
        switch (source) {
            case Slot.Register _ -> {}
            case Slot.Constant(long bits) -> Arrays.fill(row(slot), bits);
            case Slot.Parameter(int index) ->
                Arrays.fill(row(slot), launch.arguments().get(index));
            case Slot.Special(Slot.Special.Kind kind, int axis) -> {
                switch (kind) {
                    case TID ->
                        Arrays.setAll(row(slot), thread -> launch.block().coordinate(thread, axis));
                    case NTID -> Arrays.fill(row(slot), launch.block().along(axis));
                    case CTAID -> Arrays.fill(row(slot), launch.grid().coordinate(block, axis));
                    case NCTAID -> Arrays.fill(row(slot), launch.grid().along(axis));
                }
            }
        }
    }

    private void run(long index) {
        List<Instruction> instructions = kernel.instructions();
        long budget = launch.instructionLimit();
        try {
            while (pickThreads()) {
                for (; counter < instructions.size() && !active.isEmpty(); counter++) {
                    if (--budget < 0) {
                        throw new DeviceFault(
                                DeviceFault.Kind.TIMEOUT,
                                "still runs after " + launch.instructionLimit() + " instructions");
                    }
                    joinWaiting();
                    execute(instructions.get(counter));
                }
            }
        } catch (DeviceFault fault) {
            Statement statement = instructions.get(counter).source();
            throw fault.at("kernel " + kernel.entry().name() + ", line " + statement.line() + " (" + statement.name()
                    + "), block " + index);
        }
    }

    private void execute(Instruction instruction) {
        Lanes lanes = active;
        if (instruction.guard() != Instruction.UNGUARDED) {
            lanes = active.where(
                    read(instruction.guard(), active), !instruction.source().negated());
            if (lanes.isEmpty()) {
                return;
            }
        }
        instruction.step().run(this, lanes);
    }

    /** Makes the earliest waiting threads active. A barrier opens when all others have arrived or exited. */
    private boolean pickThreads() {
        if (waitedAt.isEmpty()) {
            if (barrier == NO_BARRIER) {
                return false;
            }
            resume(arrived, barrier + 1);
            arrived = none;
            barrier = NO_BARRIER;
            sharedWatch.passBarrier();
            globalWatch.passBarrier();
        }
        counter = waitedAt.nextSetBit(0);
        active = none;
        joinWaiting();
        return true;
    }

    private void joinWaiting() {
        if (waitedAt.get(counter)) {
            active = active.plus(waiting[counter]);
            waiting[counter] = none;
            waitedAt.clear(counter);
        }
    }

    private void resume(Lanes lanes, int instruction) {
        if (!lanes.isEmpty()) {
            waiting[instruction] = waiting[instruction].plus(lanes);
            waitedAt.set(instruction);
        }
    }

    private long[] row(int slot) {
        long[] row = values[slot];
        if (row == null) {
            row = new long[threads];
            values[slot] = row;
        }
        return row;
    }
}
