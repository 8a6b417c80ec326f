package dev.tensite.cpu.pipeline;

import dev.tensite.cpu.command.Constants;
import dev.tensite.cpu.kernel.MapOp;
import dev.tensite.cpu.memory.Placed;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.SequencedMap;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Joins neighbouring steps into one kernel since each step is a pass over a block. */
final class Peepholes {
    private final Constants constants;
    private final SequencedMap<Expression, Integer> uses;
    private final Set<Expression> shared = new HashSet<>();

    private Peepholes(Constants constants, Expression root) {
        this.constants = constants;
        uses = root.parts();
    }

    static Expression simplify(Expression root, Constants constants) {
        return root.arguments.isEmpty()
                ? root
                : new Peepholes(constants, root).rewrite(root).rewrite((_, step) -> withScalars(step));
    }

    /** Hands single numbers to a step's kernel as they are, if it has a form for that, instead of as rows of copies. */
    private static Expression withScalars(Expression step) {
        if (step.op == null || !step.op.hasScalarForm()) {
            return step;
        }
        List<Expression> arguments = new ArrayList<>(step.arguments);
        boolean commutes = step.op == MapOp.ADD || step.op == MapOp.MUL || step.op == MapOp.MULTIPLY_ADD;
        if (commutes && isScalar(arguments.getFirst())) {
            Collections.swap(arguments, 0, 1);
        }
        List<Placed> scalars = new ArrayList<>();
        for (Expression other : arguments.subList(1, arguments.size())) {
            if (!isScalar(other)) {
                return step;
            }
            scalars.add(Objects.requireNonNull(other.operand));
        }
        return Expression.withScalars(step.op, arguments.getFirst(), scalars);
    }

    private static boolean isScalar(Expression expression) {
        return expression.operand != null && expression.operand.size() == 1;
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
        if (step.op == MapOp.SELECT) {
            return leaky(step);
        }
        if (step.op == null || step.op.arity() != 2) {
            return step;
        }
        Expression x = step.arguments.get(0);
        Expression y = step.arguments.get(1);
        return switch (step.op) {
            case ADD -> absorbs(x, MapOp.MUL) ? multiplyAdd(x, y) : absorbs(y, MapOp.MUL) ? multiplyAdd(y, x) : step;
            case MIN, MAX -> isNumber(y) ? bound(step, x, y) : isNumber(x) ? bound(step, y, x) : step;
            case MUL -> product(step, x, y);
            case POW -> power(step, x, valueOf(y));
            default -> step;
        };
    }

    private Expression leaky(Expression select) {
        Expression test = select.arguments.get(0);
        Expression product = select.arguments.get(1);
        Expression x = select.arguments.get(2);
        boolean matches = absorbs(test, MapOp.LESS)
                && absorbs(product, MapOp.MUL)
                && test.arguments.getFirst().equals(x)
                && product.arguments.getFirst().equals(x)
                && valueOf(test.arguments.get(1)) == 0;
        return matches ? Expression.apply(MapOp.LEAKY, x, product.arguments.get(1)) : select;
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
        List<Expression> inner = value.arguments;
        if (step.op == MapOp.MAX) {
            return absorbs(value, MapOp.ADD)
                    ? Expression.apply(MapOp.ADD_RAISE, inner.get(0), inner.get(1), limit)
                    : Expression.apply(MapOp.RAISE, value, limit);
        }
        if (absorbs(value, MapOp.ADD_RAISE)) {
            return Expression.apply(
                    MapOp.CLAMP, Expression.apply(MapOp.ADD, inner.get(0), inner.get(1)), inner.get(2), limit);
        }
        return absorbs(value, MapOp.RAISE)
                ? Expression.apply(MapOp.CLAMP, inner.get(0), inner.get(1), limit)
                : Expression.apply(MapOp.CLAMP, value, Expression.of(Float.NEGATIVE_INFINITY), limit);
    }

    private Expression product(Expression step, Expression x, Expression y) {
        if (isSigmoidOf(y, x) || isSigmoidOf(x, y)) {
            return Expression.apply(MapOp.SWISH, isSigmoidOf(y, x) ? x : y);
        }
        Expression simpler = gated(x, y);
        simpler = simpler != null ? simpler : gated(y, x);
        simpler = simpler != null ? simpler : rescaled(x, y);
        simpler = simpler != null ? simpler : rescaled(y, x);
        return simpler != null ? simpler : step;
    }

    private boolean isSigmoidOf(Expression gate, Expression value) {
        return absorbs(gate, MapOp.SIGMOID) && gate.arguments.getFirst().equals(value);
    }

    private @Nullable Expression gated(Expression value, Expression gate) {
        if (!absorbs(gate, MapOp.CLAMP) || valueOf(gate.arguments.get(1)) != 0) {
            return null;
        }
        Expression sum = gate.arguments.getFirst();
        if (absorbs(sum, MapOp.MULTIPLY_ADD)
                && sum.arguments.getFirst().equals(value)
                && valueOf(gate.arguments.get(2)) == 1) {
            return Expression.apply(MapOp.RAMP_GATE, value, sum.arguments.get(1), sum.arguments.get(2));
        }
        return absorbs(sum, MapOp.ADD) && sum.arguments.getFirst().equals(value)
                ? Expression.apply(MapOp.HARD_GATE, value, sum.arguments.get(1), gate.arguments.get(2))
                : null;
    }

    /** Turns {@code x / a * b} into one product, which rounds as often. */
    private @Nullable Expression rescaled(Expression quotient, Expression factor) {
        if (!absorbs(quotient, MapOp.DIV)) {
            return null;
        }
        float divisor = valueOf(quotient.arguments.get(1));
        return isModerate(divisor) && isModerate(valueOf(factor))
                ? Expression.apply(MapOp.MUL, quotient.arguments.getFirst(), Expression.of(valueOf(factor) / divisor))
                : null;
    }

    private static boolean isModerate(float number) {
        return Math.abs(number) > 0x1p-16f && Math.abs(number) < 0x1p16f;
    }

    private static Expression power(Expression step, Expression base, float exponent) {
        if (exponent != 2 && exponent != 3) {
            return step;
        }
        Expression square = Expression.apply(MapOp.MUL, base, base);
        return exponent == 2 ? square : Expression.apply(MapOp.MUL, square, base);
    }
}
