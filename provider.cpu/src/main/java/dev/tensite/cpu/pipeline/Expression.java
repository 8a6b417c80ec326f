package dev.tensite.cpu.pipeline;

import dev.tensite.cpu.command.Constants;
import dev.tensite.cpu.kernel.Kernel;
import dev.tensite.cpu.kernel.MapOp;
import dev.tensite.cpu.memory.Placed;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedMap;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** A tree of kernel applications, with shared parts, that a {@link Pipeline} can compute. Compared by identity. */
public final class Expression {
    /** Whether the result is stored as longs. */
    final boolean wide;

    /** Set for an operand in memory. */
    final @Nullable Placed operand;

    /** Set for a float kernel that later steps may absorb. */
    final @Nullable MapOp op;

    /** Set for any other kernel. */
    final @Nullable Kernel kernel;

    final List<Expression> arguments;

    /** Single numbers that follow the arguments of {@link #op}. */
    final List<Placed> scalars;

    private Expression(
            boolean wide,
            @Nullable Placed operand,
            @Nullable MapOp op,
            @Nullable Kernel kernel,
            List<Expression> arguments) {
        this(wide, operand, op, kernel, arguments, List.of());
    }

    private Expression(
            boolean wide,
            @Nullable Placed operand,
            @Nullable MapOp op,
            @Nullable Kernel kernel,
            List<Expression> arguments,
            List<Placed> scalars) {
        this.scalars = scalars;
        this.wide = wide;
        this.operand = operand;
        this.op = op;
        this.kernel = kernel;
        this.arguments = arguments;
    }

    /** A value in memory, which is broadcast to the shape of the result. */
    public static Expression of(Placed operand) {
        return new Expression(operand.region().isWide(), operand, null, null, List.of());
    }

    public static Expression of(float constant) {
        return of(Constants.of(constant));
    }

    /** What a producing command hands to its epilogue. */
    public static Expression tile(boolean wide) {
        return new Expression(wide, null, null, null, List.of());
    }

    public static Expression apply(MapOp op, Expression... arguments) {
        return new Expression(false, null, op, null, List.of(arguments));
    }

    static Expression apply(Kernel kernel, boolean wide, Expression... arguments) {
        return new Expression(wide, null, null, kernel, List.of(arguments));
    }

    static Expression withScalars(MapOp op, Expression argument, List<Placed> scalars) {
        return new Expression(false, null, op, null, List.of(argument), scalars);
    }

    static Expression withScalars(Kernel kernel, Expression argument, Placed numbers) {
        return new Expression(false, null, null, kernel, List.of(argument), List.of(numbers));
    }

    boolean isTile() {
        return operand == null && arguments.isEmpty();
    }

    /** The same step on other arguments. */
    private Expression on(List<Expression> others) {
        return others.equals(arguments) ? this : new Expression(wide, operand, op, kernel, others, scalars);
    }

    /** This expression with one of its parts replaced. */
    Expression replace(Expression part, Expression replacement) {
        return equals(part)
                ? replacement
                : rewrite((original, updated) -> original.equals(part) ? replacement : updated);
    }

    /** Rebuilds the parts from the bottom up. The rule gets each part, and the same on its rebuilt arguments. */
    Expression rewrite(BinaryOperator<Expression> rule) {
        Map<Expression, Expression> rebuilt = new HashMap<>();
        for (Expression part : parts().keySet()) {
            List<Expression> updated = new ArrayList<>(part.arguments.size());
            for (Expression argument : part.arguments) {
                updated.add(Objects.requireNonNull(rebuilt.get(argument)));
            }
            rebuilt.put(part, rule.apply(part, part.on(updated)));
        }
        return Objects.requireNonNull(rebuilt.get(this));
    }

    /** All parts, each once and after its arguments, with how often each is used. */
    SequencedMap<Expression, Integer> parts() {
        SequencedMap<Expression, Integer> uses = new LinkedHashMap<>();
        collect(uses);
        return uses;
    }

    private void collect(Map<Expression, Integer> uses) {
        if (!uses.containsKey(this)) {
            for (Expression argument : arguments) {
                argument.collect(uses);
            }
        }
        uses.put(this, uses.getOrDefault(this, 0) + 1);
    }
}
