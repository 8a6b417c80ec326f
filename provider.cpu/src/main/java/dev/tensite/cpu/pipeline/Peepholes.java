package dev.tensite.cpu.pipeline;

import dev.tensite.cpu.command.Constants;
import dev.tensite.cpu.kernel.MapOp;
import java.util.HashSet;
import java.util.List;
import java.util.SequencedMap;
import java.util.Set;

/** Joins neighbouring steps into one kernel where that gives the same result, since each step is a pass over a block. */
final class Peepholes {
    private final Constants constants;
    private final SequencedMap<Expression, Integer> uses;
    private final Set<Expression> shared = new HashSet<>();

    private Peepholes(Constants constants, Expression root) {
        this.constants = constants;
        uses = root.parts();
    }

    static Expression simplify(Expression root, Constants constants) {
        return root.arguments.isEmpty() ? root : new Peepholes(constants, root).rewrite(root);
    }

    private Expression rewrite(Expression root) {
        return root.rewrite((original, updated) -> {
            Expression simpler = simplify(updated);
            if (uses.getOrDefault(original, 0) > 1) {
                shared.add(simpler);
            }
            return simpler;
        });
    }

    private Expression simplify(Expression step) {
        if (step.op == null || step.op.arity() != 2) {
            return step;
        }
        Expression x = step.arguments.get(0);
        Expression y = step.arguments.get(1);
        return switch (step.op) {
            case ADD -> absorbs(x, MapOp.MUL) ? multiplyAdd(x, y) : absorbs(y, MapOp.MUL) ? multiplyAdd(y, x) : step;
            case MIN, MAX -> isNumber(y) ? bound(step, x, y) : isNumber(x) ? bound(step, y, x) : step;
            case POW -> power(step, x, valueOf(y));
            default -> step;
        };
    }

    private boolean absorbs(Expression argument, MapOp op) {
        return argument.op == op && !shared.contains(argument);
    }

    private float valueOf(Expression expression) {
        return expression.operand == null ? Float.NaN : constants.scalar(expression.operand);
    }

    private boolean isNumber(Expression expression) {
        return !Float.isNaN(valueOf(expression));
    }

    private static Expression multiplyAdd(Expression product, Expression addend) {
        List<Expression> factors = product.arguments;
        return Expression.apply(MapOp.MULTIPLY_ADD, factors.get(0), factors.get(1), addend);
    }

    private Expression bound(Expression step, Expression value, Expression limit) {
        if (step.op == MapOp.MAX) {
            return Expression.apply(MapOp.CLAMP, value, limit, Expression.of(Float.POSITIVE_INFINITY));
        }
        if (absorbs(value, MapOp.CLAMP) && valueOf(value.arguments.get(2)) == Float.POSITIVE_INFINITY) {
            return Expression.apply(MapOp.CLAMP, value.arguments.get(0), value.arguments.get(1), limit);
        }
        return Expression.apply(MapOp.CLAMP, value, Expression.of(Float.NEGATIVE_INFINITY), limit);
    }

    private static Expression power(Expression step, Expression base, float exponent) {
        if (exponent != 2 && exponent != 3) {
            return step;
        }
        Expression square = Expression.apply(MapOp.MUL, base, base);
        return exponent == 2 ? square : Expression.apply(MapOp.MUL, square, base);
    }
}
