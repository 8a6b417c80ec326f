package dev.tensite.cuda.kernel.line;

import dev.tensite.ElementType;
import dev.tensite.cuda.kernel.call.Arguments;
import dev.tensite.cuda.kernel.call.Call;
import dev.tensite.cuda.kernel.call.Operand;
import dev.tensite.cuda.kernel.call.Placed;
import dev.tensite.cuda.kernel.call.Routine;
import dev.tensite.cuda.kernel.call.Space;
import dev.tensite.cuda.kernel.scalar.Elements;
import dev.tensite.cuda.ptx.Code;
import dev.tensite.cuda.ptx.Type;
import dev.tensite.cuda.ptx.Val;
import dev.tensite.program.Sort;
import java.util.List;
import java.util.function.UnaryOperator;

/** Sorts by counting: one thread per element finds how many precede it. That is quadratic, but needs no barrier. */
public record SortKernel(ElementType type, int rank, boolean descending) implements Routine {
    public static Call call(Sort sort, Placed source, Placed target) {
        Lines lines = Lines.along(sort.axis(), source, target);
        Arguments arguments =
                lines.arguments().space("elements", lines.source().shape()).integer("count", sort.count());
        Routine routine = new SortKernel(source.type(), lines.rank(), sort.descending());
        return new Call(routine, Routine.gridFor(source.size()), arguments);
    }

    static Val key(ElementType type, Val element, boolean descending) {
        Val key = Elements.sortKey(type, element);
        return descending ? key.not() : key;
    }

    static Val precedes(Val key, Val position, Val otherKey, Val otherPosition) {
        return key.lt(otherKey).or(key.eq(otherKey).and(position.lt(otherPosition)));
    }

    @Override
    public String name() {
        return "sort";
    }

    @Override
    public void write(Code code) {
        Space elements = new Space(code, "elements", rank + 1);
        List<Val> coordinates = elements.coordinates(Routine.item(code, elements.size()));
        Val position = coordinates.getLast();
        Operand line = Operand.of(code, "in", type).at(coordinates.subList(0, rank));
        UnaryOperator<Val> keyAt = at -> key(type, line.along(rank, at).memory().load(), descending);
        Val own = keyAt.apply(position);
        Val place = code.variable(code.number(0));
        code.loop(code.integer("length"), other -> {
            Val ahead = precedes(keyAt.apply(other), other, own, position);
            place.set(ahead.select(place.add(1), place));
        });
        Operand.of(code, "out", ElementType.INT64)
                .at(coordinates.subList(0, rank))
                .along(rank, place)
                .narrowIf(place.below(code.integer("count")), position.to(Type.S64));
    }
}
