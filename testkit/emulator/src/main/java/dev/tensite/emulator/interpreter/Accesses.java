package dev.tensite.emulator.interpreter;

import dev.tensite.emulator.ptx.Operand;
import dev.tensite.emulator.ptx.Type;
import java.util.List;
import java.util.SequencedMap;

/** Decodes loads, stores and atomic operations. */
final class Accesses {
    private static final int WIDEST_BYTES = 16;

    private Accesses() {}

    static Step load(Reading reading) {
        Type type = reading.type();
        if (reading.has("param")) {
            return parameter(reading, type);
        }
        Space space = space(reading);
        boolean cached = space == Space.GLOBAL && reading.has("nc");
        List<Operand> targets = elements(reading, type, reading.next());
        Access access = access(reading, space, type, targets.size());
        int[] slots = targets.stream()
                .mapToInt(target -> reading.widerRegister(target, type))
                .toArray();
        Step step = (block, lanes) -> access.load(block, lanes, slots, cached);
        if (type.isSigned()) {
            int shift = type.signShift();
            for (int i = 0; i < slots.length; i++) {
                long mask = reading.declaredType(targets.get(i)).mask();
                step = step.andThen(Step.of((a, _, _) -> Integers.extend(a, shift) & mask, slots[i], slots[i]));
            }
        }
        return step;
    }

    static Step store(Reading reading) {
        Type type = reading.type();
        Space space = space(reading);
        Operand address = reading.next();
        List<Operand> sources = elements(reading, type, reading.next());
        Access access = access(reading, space, type, sources.size(), address);
        int[] slots = sources.stream()
                .mapToInt(source -> reading.widerValue(source, type))
                .toArray();
        boolean floats = type == Type.F32
                || (sources.getFirst() instanceof Operand.Name name && reading.declaredType(name) == Type.F32);
        boolean corruptible = floats && space == Space.GLOBAL;
        return (block, lanes) ->
                access.store(block, lanes, slots, corruptible && block.launch().corrupt());
    }

    static Step atomic(Reading reading) {
        Type type = reading.type();
        Space space = space(reading);
        String operation = reading.one("cas", "exch", "add");
        boolean allowed = operation.equals("add") ? type.isInteger() : type.isUntyped();
        reading.require(allowed && type.bits() >= 32, "is not implemented for ." + type.text());
        int target = reading.register(reading.next(), type);
        Access access = access(reading, space, type, 1);
        int first = reading.value(reading.next(), type);
        int second = operation.equals("cas") ? reading.value(reading.next(), type) : first;
        Scalar update = switch (operation) {
            case "cas" -> (old, expected, value) -> old == expected ? value : old;
            case "exch" -> (_, value, _) -> value;
            default -> (old, value, _) -> old + value;
        };
        return (block, lanes) -> access.update(block, lanes, update, target, first, second);
    }

    private static Step parameter(Reading reading, Type type) {
        int target = reading.register(reading.next(), type);
        SequencedMap<String, Type> parameters = reading.symbols().entry().parameters();
        if (!(reading.next() instanceof Operand.Address(String name, long offset)) || !parameters.containsKey(name)) {
            throw reading.error("needs a parameter of this kernel");
        }
        reading.require(offset == 0 && parameters.get(name).bits() == type.bits(), "must read the whole of " + name);
        int index = List.copyOf(parameters.keySet()).indexOf(name);
        return Step.of(Moves.COPY, target, reading.symbols().index(new Slot.Parameter(index)));
    }

    private static Space space(Reading reading) {
        return reading.one("global", "shared").equals("global") ? Space.GLOBAL : Space.SHARED;
    }

    private static List<Operand> elements(Reading reading, Type type, Operand operand) {
        String vector = reading.any("v2", "v4");
        int count = vector.isEmpty() ? 1 : vector.charAt(1) - '0';
        List<Operand> elements = operand instanceof Operand.Vector(List<Operand> all) ? all : List.of(operand);
        reading.require(elements.size() == count, "needs " + count + " values");
        reading.require(type != Type.PRED && type != Type.F16, "is not defined for ." + type.text());
        reading.require(count * type.bytes() <= WIDEST_BYTES, "is wider than 128 bits");
        return elements;
    }

    private static Access access(Reading reading, Space space, Type type, int count) {
        return access(reading, space, type, count, reading.next());
    }

    private static Access access(Reading reading, Space space, Type type, int count, Operand operand) {
        if (!(operand instanceof Operand.Address(String base, long offset))) {
            throw reading.error("needs an address in brackets");
        }
        reading.require(offset == (int) offset, "has an offset beyond 32 bits");
        reading.symbols().noteAccess(space, type.bytes());
        var name = new Operand.Name(base);
        boolean narrow = space == Space.SHARED
                && (reading.symbols().sharedAddress(base) != null
                        || reading.declaredType(name).bits() == 32);
        int slot = narrow ? reading.movable(name, Type.U32) : reading.register(name, Type.U64);
        return new Access(space, slot, offset, narrow ? Type.U32.mask() : -1, type.bytes(), count * type.bytes());
    }
}
