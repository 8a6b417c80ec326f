package dev.tensite.cuda.kernel.line;

import dev.tensite.ElementType;
import dev.tensite.core.composite.LayerNorm;
import dev.tensite.cuda.kernel.call.Arguments;
import dev.tensite.cuda.kernel.call.Call;
import dev.tensite.cuda.kernel.call.Operand;
import dev.tensite.cuda.kernel.call.Placed;
import dev.tensite.cuda.kernel.call.Routine;
import dev.tensite.cuda.kernel.scalar.Elements;
import dev.tensite.cuda.plan.Grid;
import dev.tensite.cuda.ptx.Code;
import dev.tensite.cuda.ptx.Type;
import dev.tensite.cuda.ptx.Val;
import dev.tensite.program.Fold;
import java.util.List;

/** Layer norm. The variance is a second pass over the deviations, which stays accurate far from zero. */
public record LayerNormKernel(ElementType type, int rank, boolean centred) implements Routine {
    /** The operands are the rows, the scale and the bias. */
    public static Call call(LayerNorm norm, List<Placed> operands, Placed target, int multiprocessors) {
        Lines lines = Lines.along(target.rank() - 1, operands.getFirst(), target);
        Team.Shape team = Team.Shape.of(lines, multiprocessors);
        Arguments arguments = team.arguments(lines)
                .operand("scale", operands.get(1))
                .operand("bias", operands.get(2))
                .real("epsilon", Elements.wide(target.type()), norm.epsilon());
        Routine routine = new LayerNormKernel(target.type(), lines.rank(), norm.centred());
        return new Call(routine, Grid.of(team.blocks(lines)), arguments);
    }

    @Override
    public String name() {
        return "layer_norm";
    }

    @Override
    public void write(Code code) {
        Type wide = Elements.wide(type);
        Team team = new Team(code, rank);
        Operand line = team.line("in", type);
        Val length = code.integer("length").to(wide);
        Val mean = centred ? team.fold(Fold.SUM, line, element -> element).div(length) : code.number(wide, 0);
        Val squares = team.fold(Fold.SUM, line, element -> {
            Val deviation = element.sub(mean);
            return deviation.mul(deviation);
        });
        Val spread = squares.div(length).add(code.parameter("epsilon", wide)).sqrt();
        Val factor = spread.like(1).div(spread);
        Operand target = team.line("out", type);
        team.forEach(type, (position, exists) -> {
            Val element = line.along(rank, position).widenedIf(exists);
            Val scale = Operand.of(code, "scale", type).along(0, position).widenedIf(exists);
            Val bias = Operand.of(code, "bias", type).along(0, position).widenedIf(exists);
            return () -> target.along(rank, position)
                    .narrowIf(exists, element.sub(mean).mul(factor).mulAdd(scale, bias));
        });
    }
}
