package dev.tensite.emulator.interpreter;

import dev.tensite.emulator.memory.DeviceFault;
import dev.tensite.emulator.ptx.Entry;
import dev.tensite.emulator.ptx.PtxException;
import java.util.List;

/** A decoded kernel. */
public final class Kernel {
    private final Symbols symbols;
    private final List<Instruction> instructions;
    private final List<Slot> slots;

    /** Decodes an entry, or throws a {@link PtxException} if an instruction is wrong or not implemented. */
    public Kernel(Entry entry) {
        var found = new Symbols(entry);
        instructions = entry.statements().stream()
                .map(statement -> Decoder.decode(found, statement))
                .toList();
        slots = found.slots();
        symbols = found;
    }

    public Entry entry() {
        return symbols.entry();
    }

    public long sharedBytes() {
        return entry().shared().stream().mapToLong(Entry.Shared::bytes).sum();
    }

    /** Runs to the end, or throws a {@link DeviceFault} with the line, block and thread of the first fault. */
    public void run(Launch launch) {
        new Block(this, launch).runGrid();
    }

    List<Instruction> instructions() {
        return instructions;
    }

    List<Slot> slots() {
        return slots;
    }

    int narrowestAccess(Space space) {
        return symbols.narrowestAccess(space);
    }
}
