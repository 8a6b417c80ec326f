package dev.tensite.cpu.pipeline;

import dev.tensite.cpu.command.Assembly;
import dev.tensite.cpu.command.Constants;
import dev.tensite.cpu.kernel.KernelSpec;
import dev.tensite.cpu.kernel.MapOp;
import dev.tensite.cpu.memory.Placed;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds the steps that quantise a value to 8 bits, and those that turn it back into a float, and makes them one kernel. A
 * quantised network has about ten of them after every layer. The kernel gives the very same results.
 */
final class Quantisers {
    /** Zero points up to this size add exactly. */
    private static final float LARGEST_POINT = 1 << 16;

    /** {@code (round(clamp(x / divisor, low, high)) + shift) * scale}, or {@code ofNan} where x is NaN. */
    private record Quantiser(
            Expression x, float divisor, float low, float high, float shift, float scale, float ofNan) {}

    /** A step's first argument, and the number that is its second. */
    private record Operand(Expression x, float number) {}

    private final Assembly assembly;
    private final Map<Expression, Quantiser> found = new HashMap<>();

    private Quantisers(Assembly assembly) {
        this.assembly = assembly;
    }

    static Expression join(Expression root, Assembly assembly) {
        Quantisers quantisers = new Quantisers(assembly);
        return root.arguments.isEmpty() ? root : root.rewrite((_, step) -> quantisers.join(step));
    }

    private Expression join(Expression step) {
        Quantiser quantiser = step.op == MapOp.TO_INT8 || step.op == MapOp.TO_UINT8 ? quantiser(step) : extended(step);
        if (quantiser == null) {
            return step;
        }
        Placed numbers = Constants.row(
                quantiser.divisor, quantiser.low, quantiser.high, quantiser.shift, quantiser.scale, quantiser.ofNan);
        Expression joined =
                Expression.withScalars(assembly.kernels().get(new KernelSpec.Quantise()), quantiser.x, numbers);
        found.put(joined, quantiser);
        return joined;
    }

    /** Matches a cast of {@code min(max(round(x / divisor) + zero, least), most)}, which cannot overflow. */
    private @Nullable Quantiser quantiser(Expression cast) {
        Operand most = operand(cast.arguments.getFirst(), MapOp.MIN, Float.NaN);
        Operand least = operand(most.x, MapOp.MAX, Float.NaN);
        Operand zero = operand(least.x, MapOp.ADD, 0);
        float lowest = cast.op == MapOp.TO_INT8 ? Byte.MIN_VALUE : 0;
        if (least.number != lowest
                || most.number != lowest + 255
                || !isPoint(zero.number)
                || zero.x.op != MapOp.ROUND) {
            return null;
        }
        float low = least.number - zero.number;
        float high = most.number - zero.number;
        Operand divisor = operand(zero.x.arguments.getFirst(), MapOp.DIV, 1);
        // Dividing by a positive number keeps the order, so a rectifier or a clamp before it only narrows the range.
        Operand ceiling = operand(divisor.x, MapOp.MIN, Float.POSITIVE_INFINITY);
        Operand floor = operand(ceiling.x, MapOp.MAX, Float.NEGATIVE_INFINITY);
        if (divisor.number <= 0 || Float.isInfinite(divisor.number) || floor.number > ceiling.number) {
            return null;
        }
        return new Quantiser(
                floor.x,
                divisor.number,
                Math.clamp(floor.number / divisor.number, low, high),
                Math.clamp(ceiling.number / divisor.number, low, high),
                zero.number,
                1,
                0);
    }

    /** Matches taking a zero point off the result of a quantiser, or scaling it. */
    private @Nullable Quantiser extended(Expression step) {
        if (step.op != MapOp.SUB && step.op != MapOp.MUL) {
            return null;
        }
        Operand operand = operand(step, step.op, Float.NaN);
        Quantiser q = found.get(operand.x);
        float number = operand.number;
        if (q == null || q.scale != 1) {
            return null;
        }
        if (step.op == MapOp.MUL) {
            return new Quantiser(q.x, q.divisor, q.low, q.high, q.shift, number, q.ofNan * number);
        }
        return isPoint(number)
                ? new Quantiser(q.x, q.divisor, q.low, q.high, q.shift - number, 1, q.ofNan - number)
                : null;
    }

    /** Takes a step with a constant off an expression, or else leaves it whole and gives the number {@code absent}. */
    private Operand operand(Expression step, MapOp op, float absent) {
        Placed second = step.op == op ? step.arguments.get(1).operand : null;
        float number = second == null ? Float.NaN : assembly.constants().scalar(second);
        return Float.isNaN(number) ? new Operand(step, absent) : new Operand(step.arguments.getFirst(), number);
    }

    private static boolean isPoint(float number) {
        return Math.abs(number) <= LARGEST_POINT && number == (int) number;
    }
}
