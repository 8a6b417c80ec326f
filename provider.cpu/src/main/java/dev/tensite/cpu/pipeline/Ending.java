package dev.tensite.cpu.pipeline;

import dev.tensite.cpu.command.Constants;
import dev.tensite.cpu.kernel.MapOp;
import dev.tensite.cpu.memory.Layout;
import dev.tensite.cpu.memory.Placed;
import java.util.List;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/**
 * What becomes of a command's results while they are in cache.
 *
 * @param bias one float for each column, which the command starts its sums from
 * @param addend floats in evenly spaced rows like the result's, which the command adds to its sums
 * @param bounds what the command then keeps its sums within
 */
public record Ending(@Nullable Placed bias, @Nullable Placed addend, Bounds bounds, Expression expression) {
    /** The limits of a rectifier or a clamp. */
    public record Bounds(float low, float high) {
        public static final Bounds NONE = new Bounds(Float.NEGATIVE_INFINITY, Float.POSITIVE_INFINITY);
    }

    /** An ending that leaves nothing to the command. */
    public static Ending of(Expression expression) {
        return startingFrom(null, expression);
    }

    /** An ending that leaves only a row to start from. */
    public static Ending startingFrom(@Nullable Placed bias, Expression expression) {
        return new Ending(bias, null, Bounds.NONE, expression);
    }

    /** Takes a leading addition of a row out of an expression, if it has one. */
    public static Ending withBias(Expression expression, int[] shape, int columnAxis) {
        Step first = Step.leading(expression, MapOp.ADD);
        if (first != null && isRow(first.operand.layout().broadcast(shape), columnAxis)) {
            Layout row = first.operand.layout().broadcast(shape).select(columnAxis);
            return startingFrom(first.operand.with(row), first.rest);
        }
        return of(expression);
    }

    /** Also takes out a following addition of a whole value, such as a residual, if it has one. */
    public Ending withAddend(Placed target, int[] order) {
        Step next = Step.leading(expression, MapOp.ADD);
        if (next != null
                && isMatrix(next.operand.layout().broadcast(target.shape()).select(order))) {
            return new Ending(bias, next.operand, bounds, next.rest);
        }
        return this;
    }

    /** Last of all, takes out a following maximum and then a minimum with a constant, if it has them. */
    public Ending withBounds(Constants constants) {
        Ending ending = this;
        for (MapOp op : List.of(MapOp.MAX, MapOp.MIN)) {
            Step next = Step.leading(ending.expression, op);
            float limit = next == null ? Float.NaN : constants.scalar(next.operand);
            // A comparison with a limit gives its maximum, but for limits that are NaN or in the wrong order.
            if (next != null && limit >= ending.bounds.low) {
                Bounds tighter =
                        op == MapOp.MAX ? new Bounds(limit, bounds.high) : new Bounds(ending.bounds.low, limit);
                ending = new Ending(bias, addend, tighter, next.rest);
            }
        }
        return ending;
    }

    private static boolean isMatrix(Layout layout) {
        return layout.isUnit(-1) && layout.leading(layout.rank() - 1).merged().rank() == 1;
    }

    private static boolean isRow(Layout layout, int columnAxis) {
        for (int axis = 0; axis < layout.rank(); axis++) {
            if (layout.extent(axis) > 1 && layout.stride(axis) != (axis == columnAxis ? 1 : 0)) {
                return false;
            }
        }
        return true;
    }

    /** A step that combines an operand with the tile, where that is its only use, and the expression without it. */
    private record Step(Placed operand, Expression rest) {
        static @Nullable Step leading(Expression expression, MapOp op) {
            if (expression.isTile()) {
                return null;
            }
            SequencedMap<Expression, Integer> uses = expression.parts();
            for (Expression step : uses.keySet()) {
                if (step.op != op) {
                    continue;
                }
                int side = step.arguments.get(0).isTile() ? 0 : 1;
                Expression tile = step.arguments.get(side);
                Placed operand = step.arguments.get(1 - side).operand;
                if (tile.isTile() && uses.getOrDefault(tile, 0) == 1 && operand != null) {
                    return new Step(operand, expression.replace(step, tile));
                }
            }
            return null;
        }
    }
}
