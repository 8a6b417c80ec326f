package dev.tensite.cuda.kernel.line;

import dev.tensite.ElementType;
import dev.tensite.cuda.kernel.call.Arguments;
import dev.tensite.cuda.kernel.call.Operand;
import dev.tensite.cuda.kernel.call.Routine;
import dev.tensite.cuda.kernel.call.Space;
import dev.tensite.cuda.kernel.scalar.Folds;
import dev.tensite.cuda.ptx.Code;
import dev.tensite.cuda.ptx.Memory;
import dev.tensite.cuda.ptx.Type;
import dev.tensite.cuda.ptx.Val;
import dev.tensite.program.Fold;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * The threads of a block that share one line. How many they are, and whether they are neighbours, are parameters, so one
 * kernel serves short and long lines along any axis. Threads without a line stay, since all must reach every shuffle and
 * barrier.
 */
final class Team {
    /** Elements that one thread loads before it uses the first. */
    private static final int IN_FLIGHT = 4;

    /** Blocks that keep a multiprocessor busy while others wait for memory. */
    static final int BUSY_BLOCKS = 4;

    private final Code code;
    private final Val size;
    private final Val member;
    private final Val memberBits;
    private final Val hasLine;
    private final List<Val> line;

    /** The sizes of the teams for some lines. */
    record Shape(int size, boolean neighbours) {
        static Shape of(Lines lines, int multiprocessors) {
            int useful = powerOfTwoFor(Math.ceilDiv(lines.length(), IN_FLIGHT));
            int needed = powerOfTwoFor(Math.ceilDiv(multiprocessors * BUSY_BLOCKS * Routine.THREADS, lines.count()));
            // Threads that are neighbours should read neighbouring elements, whether of one line or of several.
            if (Math.abs(lines.source().stride(-1)) <= 1) {
                return new Shape(Math.min(useful, Math.max(needed, Code.WARP)), true);
            }
            int abreast = Math.min(powerOfTwoFor(lines.count()), Code.WARP);
            return new Shape(Math.min(Math.min(useful, needed), Routine.THREADS / abreast), false);
        }

        /** The next one, but no more than a block has. */
        private static int powerOfTwoFor(int count) {
            return Integer.highestOneBit(2 * Math.clamp(count, 1, Routine.THREADS) - 1);
        }

        int blocks(Lines lines) {
            return Math.ceilDiv(lines.count(), Routine.THREADS / size);
        }

        Arguments arguments(Lines lines) {
            int teams = Routine.THREADS / size;
            return lines.arguments()
                    .integer("team_size", size)
                    .integer("teams", teams)
                    .integer("member_shift", neighbours ? 0 : Integer.numberOfTrailingZeros(teams))
                    .integer("team_shift", neighbours ? Integer.numberOfTrailingZeros(size) : 0);
        }
    }

    Team(Code code, int rank) {
        this.code = code;
        size = code.integer("team_size");
        memberBits = size.add(-1).shiftLeft(code.integer("member_shift"));
        member = code.thread().and(memberBits).shiftRight(code.integer("member_shift"));
        Val teams = code.integer("teams");
        Val team = code.thread().shiftRight(code.integer("team_shift")).and(teams.add(-1));
        Val index = code.block().mulAdd(teams, team);
        Space lines = new Space(code, "lines", rank);
        hasLine = index.below(lines.size());
        line = lines.coordinates(index);
    }

    /** The start of the team's line in a tensor. */
    Operand line(String name, ElementType type) {
        return Operand.of(code, name, type).at(line);
    }

    /** True for one thread of each team that has a line. */
    Val leads() {
        return hasLine.and(member.eq(0));
    }

    /** Starts on the element at a position, which may be past the end, and returns the rest of the work. */
    interface Visit {
        Runnable start(Val position, Val exists);
    }

    /** Visits this thread's share of the line. */
    void forEach(ElementType type, Visit visit) {
        forEach(type, code.number(0), code.number(1), visit);
    }

    /** The same where several teams share a line. */
    void forEach(ElementType type, Val part, Val parts, Visit visit) {
        int pieces = type == ElementType.FLOAT32 ? IN_FLIGHT : 1;
        Val length = hasLine.select(code.integer("length"), code.number(0));
        Val step = size.mul(parts);
        code.loop(
                part.mulAdd(size, member),
                length,
                step.mul(pieces),
                first -> code.overlapped(pieces, piece -> {
                    Val position = step.mulAdd(piece, first);
                    return visit.start(position, position.below(length));
                }));
    }

    /** Gives every member the fold of a function of the elements of a line that has one axis. */
    Val fold(Fold fold, Operand source, UnaryOperator<Val> function) {
        Val total = code.variable(Folds.identity(code, fold, source.type()));
        forEach(source.type(), (position, exists) -> {
            Val element = source.along(line.size(), position).widenedIf(exists);
            return () -> total.set(exists.select(Folds.apply(fold, total, function.apply(element)), total));
        });
        return fold(fold, total);
    }

    /** Gives every member the fold of all members' values. */
    Val fold(Fold fold, Val value) {
        return combine(List.of(value), (a, b) -> List.of(Folds.apply(fold, a.getFirst(), b.getFirst())))
                .getFirst();
    }

    /** The same for several values together, and any commutative function of them. */
    List<Val> combine(List<Val> values, BinaryOperator<List<Val>> function) {
        List<Val> totals = values.stream().map(code::variable).toList();
        for (int bit = 1; bit < Code.WARP; bit *= 2) {
            int lanes = bit;
            Val withinTeam = memberBits.and(code.number(bit)).gt(0);
            List<Val> both = function.apply(
                    totals, totals.stream().map(total -> total.exchange(lanes)).toList());
            setAll(totals, i -> withinTeam.select(both.get(i), totals.get(i)));
        }
        // This follows from parameters alone, so the whole block takes the branch or none of it.
        Val warpBits = memberBits.and(code.number(-Code.WARP));
        code.when(warpBits.gt(0), () -> combineWarps(totals, warpBits, function));
        return totals;
    }

    private void combineWarps(List<Val> totals, Val warpBits, BinaryOperator<List<Val>> function) {
        for (int i = 0; i < totals.size(); i++) {
            slot(totals, i, code.thread()).store(totals.get(i));
        }
        code.barrier();
        Val first = code.thread().and(warpBits.not());
        Val step = warpBits.and(warpBits.neg());
        setAll(totals, i -> slot(totals, i, first).load());
        code.loop(step, warpBits.add(1), step, distance -> {
            List<Val> others = IntStream.range(0, totals.size())
                    .mapToObj(i -> slot(totals, i, first.add(distance)).load())
                    .toList();
            setAll(totals, function.apply(totals, others)::get);
        });
        code.barrier();
    }

    /** Each of the values has a region with room for the widest type. */
    private Memory slot(List<Val> values, int index, Val thread) {
        Type type = values.get(index).type();
        int region = Routine.THREADS * Long.SIZE / type.width();
        return Memory.shared(code, type, region * values.size())
                .at(region * index)
                .at(thread);
    }

    static void setAll(List<Val> variables, IntFunction<Val> values) {
        for (int i = 0; i < variables.size(); i++) {
            variables.get(i).set(values.apply(i));
        }
    }
}
