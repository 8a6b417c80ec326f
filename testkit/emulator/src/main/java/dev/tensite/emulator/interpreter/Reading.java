package dev.tensite.emulator.interpreter;

import dev.tensite.emulator.ptx.Operand;
import dev.tensite.emulator.ptx.PtxException;
import dev.tensite.emulator.ptx.Statement;
import dev.tensite.emulator.ptx.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * One statement while it is decoded. A rule takes the modifiers that it understands and asks for operands of the types
 * that it needs. Whatever it leaves is an error, so nothing is ever silently ignored.
 */
final class Reading {
    private static final Map<String, Slot> SPECIAL_REGISTERS = specialRegisters();

    private final Symbols symbols;
    private final Statement statement;
    private final List<String> modifiers;
    private final String opcode;
    private int taken;

    Reading(Symbols symbols, Statement statement) {
        this.symbols = symbols;
        this.statement = statement;
        this.modifiers = new ArrayList<>(List.of(statement.name().split("\\.", -1)));
        this.opcode = modifiers.removeFirst();
    }

    Symbols symbols() {
        return symbols;
    }

    String opcode() {
        return opcode;
    }

    /** Takes a modifier if it is there. */
    boolean has(String modifier) {
        return modifiers.remove(modifier);
    }

    /** Takes the first of these modifiers that is there, or gives the empty string. */
    String any(String... choices) {
        for (String choice : choices) {
            if (has(choice)) {
                return choice;
            }
        }
        return "";
    }

    String one(String... choices) {
        String found = any(choices);
        require(!found.isEmpty(), "needs ." + String.join(" or .", choices));
        return found;
    }

    /** Takes the first modifier that is a type. */
    Type type() {
        Type type = modifiers.stream()
                .flatMap(name -> Type.named(name).stream())
                .findFirst()
                .orElseThrow(() -> error("needs a type"));
        modifiers.remove(type.text());
        return type;
    }

    Operand next() {
        require(taken < statement.operands().size(), "has too few operands");
        return statement.operands().get(taken++);
    }

    /** The step of an instruction whose operands are a result and then sources, of exactly these types. */
    Step compute(Scalar scalar, Type result, Type... sources) {
        int target = register(next(), result);
        return Step.of(
                scalar,
                target,
                Stream.of(sources).mapToInt(type -> value(next(), type)).toArray());
    }

    /** The slot of a register that holds this type. */
    int register(Operand operand, Type type) {
        Type declared = declaredType(operand);
        boolean kindsMatch = declared.isUntyped() || type.isUntyped() || declared.isFloat() == type.isFloat();
        require(
                declared.bits() == type.bits() && kindsMatch,
                "needs ." + type.text() + " but has a ." + declared.text() + " register");
        return slot(operand);
    }

    /** The slot of a register that holds this type in its low bits, as {@code ld}, {@code st} and {@code cvt} allow. */
    int widerRegister(Operand operand, Type type) {
        Type declared = declaredType(operand);
        boolean wider = declared.bits() > type.bits()
                && (declared.isUntyped() || type.isUntyped() || (declared.isInteger() && type.isInteger()));
        return wider ? slot(operand) : register(operand, type);
    }

    /** The slot of a register or constant of this type. */
    int value(Operand operand, Type type) {
        return operand instanceof Operand.Literal literal ? constant(bits(literal, type)) : register(operand, type);
    }

    int widerValue(Operand operand, Type type) {
        return operand instanceof Operand.Literal ? value(operand, type) : widerRegister(operand, type);
    }

    /** The slot of any source of {@code mov}, which alone can read a special register or a variable's address. */
    int movable(Operand operand, Type type) {
        if (operand instanceof Operand.Name(String name)) {
            Slot special = SPECIAL_REGISTERS.get(name);
            Long address = symbols.sharedAddress(name);
            if (special != null) {
                require(type.bits() == 32 && !type.isFloat(), "reads " + name + ", which is .u32");
                return symbols.index(special);
            }
            if (address != null) {
                require(type.bits() >= 32 && !type.isFloat(), "cannot hold the address of " + name);
                return constant(address);
            }
        }
        return value(operand, type);
    }

    int constant(long bits) {
        return symbols.index(new Slot.Constant(bits));
    }

    Type declaredType(Operand operand) {
        if (!(operand instanceof Operand.Name(String name))) {
            throw error("needs a register");
        }
        Type type = symbols.entry().registers().get(name);
        if (type == null) {
            throw error("uses " + name + ", which is not a declared register");
        }
        return type;
    }

    /** Checks that the rule has used all of the statement. */
    void finish() {
        if (!modifiers.isEmpty()) {
            throw error("has ." + modifiers.getFirst() + ", which is wrong here or not implemented by the emulator");
        }
        require(taken == statement.operands().size(), "has too many operands");
    }

    void require(boolean condition, String otherwise) {
        if (!condition) {
            throw error(otherwise);
        }
    }

    PtxException error(String problem) {
        return new PtxException(statement.line(), statement.name() + " " + problem);
    }

    PtxException unknown() {
        return error("is no instruction, or is not implemented by the emulator");
    }

    private int slot(Operand register) {
        return symbols.index(new Slot.Register(((Operand.Name) register).text()));
    }

    private long bits(Operand.Literal literal, Type type) {
        if (literal.type() == Type.F64 && type == Type.F32) {
            return Floats.bits((float) Double.longBitsToDouble(literal.bits()));
        }
        boolean fits = literal.type().isFloat()
                ? type == literal.type()
                        || (type.isUntyped() && type.bits() == literal.type().bits())
                : !type.isFloat();
        require(fits, "needs ." + type.text() + " but has a ." + literal.type().text() + " constant");
        return type == Type.PRED ? Long.signum(literal.bits()) & 1 : literal.bits() & type.mask();
    }

    private static Map<String, Slot> specialRegisters() {
        Map<String, Slot> registers = new HashMap<>();
        for (Slot.Special.Kind kind : Slot.Special.Kind.values()) {
            for (int axis = 0; axis < 3; axis++) {
                registers.put(
                        "%" + kind.name().toLowerCase(Locale.ROOT) + "." + "xyz".charAt(axis),
                        new Slot.Special(kind, axis));
            }
        }
        return Map.copyOf(registers);
    }
}
