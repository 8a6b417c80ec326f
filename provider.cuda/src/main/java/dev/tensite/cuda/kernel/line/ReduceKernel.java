package dev.tensite.cuda.kernel.line;

import dev.tensite.ElementType;
import dev.tensite.core.graph.Shapes;
import dev.tensite.cuda.kernel.call.Arguments;
import dev.tensite.cuda.kernel.call.Axes;
import dev.tensite.cuda.kernel.call.Call;
import dev.tensite.cuda.kernel.call.Operand;
import dev.tensite.cuda.kernel.call.Placed;
import dev.tensite.cuda.kernel.call.Routine;
import dev.tensite.cuda.kernel.call.Space;
import dev.tensite.cuda.kernel.scalar.Elements;
import dev.tensite.cuda.kernel.scalar.Folds;
import dev.tensite.cuda.plan.Grid;
import dev.tensite.cuda.ptx.Code;
import dev.tensite.cuda.ptx.Val;
import dev.tensite.program.Fold;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Folds lines. Few long lines are cut into parts along the grid's second axis, and a second launch folds the parts, so the
 * result does not depend on the order in which blocks run.
 *
 * @param rank the axes that choose a line
 * @param foldedRank the axes along it
 */
public record ReduceKernel(Fold fold, ElementType from, ElementType to, int rank, int foldedRank) implements Routine {
    /** Elements per thread that take about as long as another launch. */
    private static final int WORTH_A_PART = 16;

    /** The target has the source's rank, with extent 1 on the folded axes. */
    public static List<Call> calls(Fold fold, Placed source, int[] axes, Placed target, int multiprocessors) {
        int[] kept = IntStream.range(0, source.rank())
                .filter(axis -> Arrays.binarySearch(axes, axis) < 0)
                .toArray();
        Placed ordered = source.axes(Shapes.splice(axes, 0, 0, kept));
        Placed folded =
                Axes.merge(List.of(ordered), kept.length, ordered.rank(), 1).getFirst();
        Placed results = target.axes(kept).repeated(kept.length, 1);
        Lines lines = Lines.of(kept.length, List.of(folded, results));
        Team.Shape team = Team.Shape.of(lines, multiprocessors);
        int parts = Math.min(
                lines.length() / (team.size() * WORTH_A_PART), multiprocessors * Team.BUSY_BLOCKS / team.blocks(lines));
        if (parts < 2) {
            return List.of(call(fold, lines, team));
        }
        ElementType sums = Elements.isHalf(source.type()) ? ElementType.FLOAT32 : source.type();
        Placed partial = Placed.fresh(sums, Shapes.splice(results.shape(), kept.length, kept.length + 1, parts));
        Lines second = Lines.of(kept.length, List.of(partial, results));
        return List.of(
                call(fold, Lines.of(kept.length, List.of(folded, partial)), team),
                call(fold, second, Team.Shape.of(second, multiprocessors)));
    }

    private static Call call(Fold fold, Lines lines, Team.Shape team) {
        Placed source = lines.source();
        Placed target = lines.tensors().getLast();
        int parts = target.extent(-1);
        Arguments arguments = team.arguments(lines)
                .space("along", source, lines.rank(), source.rank())
                .integer("parts", parts);
        Routine routine =
                new ReduceKernel(fold, source.type(), target.type(), lines.rank(), source.rank() - lines.rank());
        return new Call(routine, new Grid(team.blocks(lines), parts, 1), arguments);
    }

    @Override
    public String name() {
        return "reduce";
    }

    @Override
    public void write(Code code) {
        Team team = new Team(code, rank);
        Space along = new Space(code, "along", foldedRank);
        Operand line = team.line("in", from);
        Val total = code.variable(Folds.identity(code, fold, from));
        team.forEach(from, code.blockY(), code.integer("parts"), (position, exists) -> {
            Val element = line.along(rank, along.coordinates(position)).widenedIf(exists);
            return () -> total.set(exists.select(Folds.apply(fold, total, element), total));
        });
        team.line("out", to).along(rank, code.blockY()).narrowIf(team.leads(), team.fold(fold, total));
    }
}
