package dev.tensite.cpu.pipeline;

import dev.tensite.cpu.kernel.MapOp;
import dev.tensite.cpu.memory.Layout;
import dev.tensite.cpu.memory.Placed;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/**
 * What becomes of a command's results while they are in cache.
 *
 * @param bias one float for each column, which the command starts its sums from
 * @param addend floats that lie as the result does, which the command adds to its sums
 */
public record Ending(@Nullable Placed bias, @Nullable Placed addend, Expression expression) {
    /** An ending that leaves nothing to the command. */
    public static Ending of(Expression expression) {
        return new Ending(null, null, expression);
    }

    /** Takes a leading addition of a row out of an expression, if it has one. */
    public static Ending withBias(Expression expression, int[] shape, int columnAxis) {
        Addition first = Addition.leading(expression);
        if (first != null && isRow(first.operand.layout().broadcast(shape), columnAxis)) {
            Layout row = first.operand.layout().broadcast(shape).select(columnAxis);
            return new Ending(first.operand.with(row), null, first.rest);
        }
        return of(expression);
    }

    /** Also takes out a following addition of a whole value, such as a residual, if it has one. */
    public Ending withAddend(Placed target, int[] order) {
        Addition next = Addition.leading(expression);
        if (next != null
                && next.operand.layout().broadcast(target.shape()).select(order).isRowMajor()) {
            return new Ending(bias, next.operand, next.rest);
        }
        return this;
    }

    private static boolean isRow(Layout layout, int columnAxis) {
        for (int axis = 0; axis < layout.rank(); axis++) {
            if (layout.extent(axis) > 1 && layout.stride(axis) != (axis == columnAxis ? 1 : 0)) {
                return false;
            }
        }
        return true;
    }

    /** The addition of an operand to the tile, where that is its only use, and the expression without it. */
    private record Addition(Placed operand, Expression rest) {
        static @Nullable Addition leading(Expression expression) {
            SequencedMap<Expression, Integer> uses = expression.parts();
            for (Expression step : uses.keySet()) {
                if (step.op != MapOp.ADD) {
                    continue;
                }
                int side = step.arguments.get(0).isTile() ? 0 : 1;
                Expression tile = step.arguments.get(side);
                Placed operand = step.arguments.get(1 - side).operand;
                if (tile.isTile() && uses.getOrDefault(tile, 0) == 1 && operand != null) {
                    return new Addition(operand, expression.replace(step, tile));
                }
            }
            return null;
        }
    }
}
