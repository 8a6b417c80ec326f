package dev.tensite.cuda.kernel.line;

import dev.tensite.ElementType;
import dev.tensite.cuda.kernel.call.Call;
import dev.tensite.cuda.kernel.call.Operand;
import dev.tensite.cuda.kernel.call.Placed;
import dev.tensite.cuda.kernel.call.Routine;
import dev.tensite.cuda.kernel.scalar.Exponentials;
import dev.tensite.cuda.plan.Grid;
import dev.tensite.cuda.ptx.Code;
import dev.tensite.cuda.ptx.Val;
import dev.tensite.program.Fold;
import java.util.function.UnaryOperator;

/** Softmax along any axis, in three passes of which the later two find the line in the cache. */
public record SoftmaxKernel(ElementType type, int rank) implements Routine {
    public static Call call(Placed source, int axis, Placed target, int multiprocessors) {
        Lines lines = Lines.along(axis, source, target);
        Team.Shape team = Team.Shape.of(lines, multiprocessors);
        return new Call(
                new SoftmaxKernel(source.type(), lines.rank()), Grid.of(team.blocks(lines)), team.arguments(lines));
    }

    @Override
    public String name() {
        return "softmax";
    }

    @Override
    public void write(Code code) {
        Team team = new Team(code, rank);
        Operand line = team.line("in", type);
        Val largest = team.fold(Fold.MAX, line, element -> element);
        UnaryOperator<Val> power = element -> Exponentials.exp(element.sub(largest));
        Val sum = team.fold(Fold.SUM, line, power);
        Operand target = team.line("out", type);
        team.forEach(type, (position, exists) -> {
            Val element = line.along(rank, position).widenedIf(exists);
            return () -> target.along(rank, position)
                    .narrowIf(exists, power.apply(element).div(sum));
        });
    }
}
