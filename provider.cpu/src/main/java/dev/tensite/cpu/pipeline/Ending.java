package dev.tensite.cpu.pipeline;

import dev.tensite.cpu.command.Assembly;
import dev.tensite.cpu.kernel.MapOp;
import dev.tensite.cpu.memory.Layout;
import dev.tensite.cpu.memory.Placed;
import dev.tensite.cpu.memory.Region;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/**
 * What becomes of a command's results while they are in cache.
 *
 * @param bias one float for each column, which the command can start its sums from
 */
public record Ending(@Nullable Placed bias, Expression expression) {
    /** Takes a leading addition of a row out of an expression, if it has one. */
    public static Ending of(Expression expression, int[] shape, int columnAxis) {
        SequencedMap<Expression, Integer> uses = expression.parts();
        for (Expression step : uses.keySet()) {
            if (step.op != MapOp.ADD) {
                continue;
            }
            int side = step.arguments.get(0).isTile() ? 0 : 1;
            Expression tile = step.arguments.get(side);
            Placed addend = step.arguments.get(1 - side).operand;
            if (tile.isTile() && uses.getOrDefault(tile, 0) == 1 && addend != null) {
                Layout layout = addend.layout().broadcast(shape);
                if (isRow(layout, columnAxis)) {
                    return new Ending(addend.with(layout.select(columnAxis)), expression.replace(step, tile));
                }
            }
        }
        return new Ending(null, expression);
    }

    private static boolean isRow(Layout layout, int columnAxis) {
        for (int axis = 0; axis < layout.rank(); axis++) {
            if (layout.extent(axis) > 1 && layout.stride(axis) != (axis == columnAxis ? 1 : 0)) {
                return false;
            }
        }
        return true;
    }

    /** Makes the pipeline for the next command, as {@link Pipelines#epilogue} does. */
    public Pipeline toPipeline(Assembly assembly, Placed target, int[] order, Region left, Region right) {
        return Pipelines.epilogue(
                assembly, expression, target, order, left, right, bias == null ? left : bias.region());
    }
}
