package dev.tensite.emulator.interpreter;

import dev.tensite.emulator.memory.AddressSpace;
import dev.tensite.emulator.ptx.Entry;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the decoding of one kernel has learnt so far: its operands' slots and its narrowest memory accesses. */
final class Symbols {
    private static final int WIDEST_ELEMENT = Long.BYTES;

    private final Entry entry;
    private final Map<Slot, Integer> slots = new LinkedHashMap<>();
    private final Map<String, Long> sharedAddresses = new HashMap<>();
    private final Map<Space, Integer> narrowest = new EnumMap<>(Space.class);

    Symbols(Entry entry) {
        this.entry = entry;
        AddressSpace layout = AddressSpace.shared();
        for (Entry.Shared variable : entry.shared()) {
            long address = layout.add(variable.name(), variable.bytes(), variable.alignment())
                    .base();
            sharedAddresses.put(variable.name(), address);
        }
    }

    Entry entry() {
        return entry;
    }

    int index(Slot slot) {
        return slots.computeIfAbsent(slot, _ -> slots.size());
    }

    List<Slot> slots() {
        return List.copyOf(slots.keySet());
    }

    @Nullable
    Long sharedAddress(String variable) {
        return sharedAddresses.get(variable);
    }

    void noteAccess(Space space, int elementBytes) {
        narrowest.merge(space, elementBytes, Math::min);
    }

    int narrowestAccess(Space space) {
        return narrowest.getOrDefault(space, WIDEST_ELEMENT);
    }
}
