package dev.tensite.emulator.interpreter;

import dev.tensite.emulator.ptx.Operand;
import dev.tensite.emulator.ptx.Statement;
import dev.tensite.emulator.ptx.Type;

/** Picks the rule for each opcode. */
final class Decoder {
    private Decoder() {}

    static Instruction decode(Symbols symbols, Statement statement) {
        var reading = new Reading(symbols, statement);
        String predicate = statement.guard();
        int guard =
                predicate == null ? Instruction.UNGUARDED : reading.register(new Operand.Name(predicate), Type.PRED);
        Step step = step(reading);
        reading.finish();
        return new Instruction(statement, guard, step);
    }

    private static Step step(Reading reading) {
        return switch (reading.opcode()) {
            case "bra" -> branch(reading);
            case "ret", "exit" -> Block::exit;
            case "bar", "barrier" -> barrier(reading);
            case "mov" -> Moves.move(reading);
            case "cvta" -> Moves.convertAddress(reading);
            case "selp" -> Moves.select(reading);
            case "shfl" -> Moves.shuffle(reading);
            case "ld" -> Accesses.load(reading);
            case "st" -> Accesses.store(reading);
            case "atom" -> Accesses.atomic(reading);
            case "cvt" -> Conversions.decode(reading);
            case "setp" -> Comparisons.decode(reading);
            case "and", "or", "xor", "not", "shl", "shr", "bfe", "prmt" -> Bits.decode(reading);
            case "dp4a" -> Integers.dotProduct(reading);
            case "add",
                    "sub",
                    "mul",
                    "mad",
                    "fma",
                    "div",
                    "rem",
                    "neg",
                    "abs",
                    "min",
                    "max",
                    "copysign",
                    "rcp",
                    "sqrt",
                    "rsqrt",
                    "ex2",
                    "lg2" -> {
                Type type = reading.type();
                yield type.isFloat() ? Floats.decode(reading, type) : Integers.decode(reading, type);
            }
            default -> throw reading.unknown();
        };
    }

    private static Step branch(Reading reading) {
        Integer target = reading.next() instanceof Operand.Name(String label)
                ? reading.symbols().entry().labels().get(label)
                : null;
        if (target == null) {
            throw reading.error("needs a label of this kernel");
        }
        return (block, lanes) -> block.branch(lanes, target);
    }

    private static Step barrier(Reading reading) {
        reading.one("sync");
        reading.require(reading.next().equals(new Operand.Literal(0, Type.S64)), "is implemented for barrier 0 only");
        return Block::arrive;
    }
}
