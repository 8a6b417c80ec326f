package dev.tensite.cuda.kernel.line;

import dev.tensite.ElementType;
import dev.tensite.cuda.kernel.call.Call;
import dev.tensite.cuda.kernel.call.Operand;
import dev.tensite.cuda.kernel.call.Placed;
import dev.tensite.cuda.kernel.call.Routine;
import dev.tensite.cuda.kernel.scalar.Elements;
import dev.tensite.cuda.plan.Grid;
import dev.tensite.cuda.ptx.Code;
import dev.tensite.cuda.ptx.Type;
import dev.tensite.cuda.ptx.Val;
import dev.tensite.program.Sort;
import java.util.List;

/** The position of the first element in sorted order: an arg-min or arg-max. */
public record FirstKernel(ElementType type, int rank, boolean descending) implements Routine {
    public static Call call(Sort sort, Placed source, Placed target, int multiprocessors) {
        Lines lines = Lines.along(sort.axis(), source, target);
        Team.Shape team = Team.Shape.of(lines, multiprocessors);
        Routine routine = new FirstKernel(source.type(), lines.rank(), sort.descending());
        return new Call(routine, Grid.of(team.blocks(lines)), team.arguments(lines));
    }

    @Override
    public String name() {
        return "arg_first";
    }

    @Override
    public void write(Code code) {
        Team team = new Team(code, rank);
        Operand line = team.line("in", type);
        Type keys = Elements.wide(type).signed();
        Val lastKey = code.bits(keys, -1L >>> (Long.SIZE + 1 - keys.width()));
        List<Val> best = List.of(code.variable(lastKey), code.variable(code.number(Integer.MAX_VALUE)));
        team.forEach(type, (position, exists) -> {
            Val element = line.along(rank, position).memory().loadIf(exists);
            return () -> {
                // A position past the end loses every tie.
                Val key = exists.select(SortKernel.key(type, element, descending), lastKey);
                Val place = exists.select(position, code.number(Integer.MAX_VALUE));
                Team.setAll(best, earlier(best, List.of(key, place))::get);
            };
        });
        Val position = team.combine(best, FirstKernel::earlier).getLast();
        team.line("out", ElementType.INT64).narrowIf(team.leads(), position.to(Type.S64));
    }

    /** Of two pairs of key and position. */
    private static List<Val> earlier(List<Val> one, List<Val> other) {
        Val first = SortKernel.precedes(one.getFirst(), one.getLast(), other.getFirst(), other.getLast());
        return List.of(first.select(one.getFirst(), other.getFirst()), first.select(one.getLast(), other.getLast()));
    }
}
