package dev.tensite.emulator.interpreter;

import dev.tensite.emulator.memory.DeviceFault;
import dev.tensite.emulator.ptx.Operand;
import dev.tensite.emulator.ptx.Type;
import java.util.List;

/** Instructions that pass values between registers, and between the threads of a warp. */
final class Moves {
    static final Scalar COPY = (a, _, _) -> a;

    private static final int LAST_LANE = 31;

    private Moves() {}

    static Step move(Reading reading) {
        Type type = reading.type();
        Operand target = reading.next();
        Operand source = reading.next();
        if (source instanceof Operand.Vector(List<Operand> halves)) {
            Type half = half(reading, type, halves);
            int bits = half.bits();
            return Step.of(
                    (low, high, _) -> high << bits | low,
                    reading.register(target, type),
                    reading.value(halves.getFirst(), half),
                    reading.value(halves.getLast(), half));
        }
        if (target instanceof Operand.Vector(List<Operand> halves)) {
            Type half = half(reading, type, halves);
            int whole = reading.value(source, type);
            long mask = half.mask();
            int bits = half.bits();
            return Step.of((a, _, _) -> a & mask, reading.register(halves.getFirst(), half), whole)
                    .andThen(Step.of((a, _, _) -> a >>> bits, reading.register(halves.getLast(), half), whole));
        }
        return Step.of(COPY, reading.register(target, type), reading.movable(source, type));
    }

    /** Generic and global addresses are the same numbers. */
    static Step convertAddress(Reading reading) {
        reading.any("to");
        reading.one("global");
        reading.one("u64");
        return reading.compute(COPY, Type.U64, Type.U64);
    }

    /** {@code selp}, whose other operand may be undefined, as after a load that was predicated off. */
    static Step select(Reading reading) {
        Type type = reading.type();
        reading.require(type.bits() >= 16, "is not defined for ." + type.text());
        int target = reading.register(reading.next(), type);
        int ifTrue = reading.value(reading.next(), type);
        int ifFalse = reading.value(reading.next(), type);
        int predicate = reading.value(reading.next(), Type.PRED);
        Loop loop = Loop.over((a, b, c) -> b ^ ((a ^ b) & -c));
        return (block, lanes) -> {
            long[] choice = block.read(predicate, lanes);
            long[] a = block.read(ifTrue, block.isWritten(ifTrue, lanes) ? lanes : lanes.where(choice, true));
            long[] b = block.read(ifFalse, block.isWritten(ifFalse, lanes) ? lanes : lanes.where(choice, false));
            loop.apply(block.write(target, lanes), a, b, choice, lanes.runs());
        };
    }

    static Step shuffle(Reading reading) {
        reading.one("sync");
        reading.one("b32");
        String mode = reading.one("up", "down", "bfly", "idx");
        int target = reading.register(reading.next(), Type.B32);
        int source = reading.value(reading.next(), Type.B32);
        int offset = reading.value(reading.next(), Type.B32);
        int bounds = reading.value(reading.next(), Type.B32);
        int members = reading.value(reading.next(), Type.B32);
        return (block, lanes) -> {
            long[] values = block.read(source, lanes).clone();
            long[] offsets = block.read(offset, lanes);
            long[] clamps = block.read(bounds, lanes);
            long[] masks = block.read(members, lanes);
            long[] result = block.write(target, lanes);
            int[] runs = lanes.runs();
            for (int run = 0; run < runs.length; run += 2) {
                for (int thread = runs[run]; thread < runs[run + 1]; thread++) {
                    int lane = thread & LAST_LANE;
                    int from = sourceLane(mode, lane, (int) offsets[thread], (int) clamps[thread]);
                    int partner = thread - lane + from;
                    if ((masks[thread] >>> lane & masks[thread] >>> from & 1) == 0 || !lanes.contains(partner)) {
                        throw DeviceFault.undefined("thread " + thread + " shuffles with thread " + partner
                                + ", and one of them is not active or not in the member mask");
                    }
                    result[thread] = values[partner];
                }
            }
        };
    }

    private static int sourceLane(String mode, int lane, int operand, int bounds) {
        int offset = operand & LAST_LANE;
        int segment = bounds >>> 8 & LAST_LANE;
        int limit = (lane & segment) | (bounds & LAST_LANE & ~segment);
        int from = switch (mode) {
            case "bfly" -> lane ^ offset;
            case "idx" -> (lane & segment) | (offset & ~segment);
            case "down" -> lane + offset;
            default -> lane - offset;
        };
        return (mode.equals("up") ? from >= limit : from <= limit) ? from : lane;
    }

    private static Type half(Reading reading, Type whole, List<Operand> parts) {
        reading.require(
                (whole == Type.B64 || whole == Type.B32) && parts.size() == 2,
                "is implemented for two halves of .b32 or .b64");
        return whole == Type.B64 ? Type.B32 : Type.B16;
    }
}
