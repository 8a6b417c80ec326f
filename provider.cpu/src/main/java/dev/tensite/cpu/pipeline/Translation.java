package dev.tensite.cpu.pipeline;

import dev.tensite.ElementType;
import dev.tensite.core.composite.Chain;
import dev.tensite.core.composite.Gelu;
import dev.tensite.cpu.kernel.Kernel;
import dev.tensite.cpu.kernel.MapOp;
import dev.tensite.program.Elementwise;
import dev.tensite.program.Elementwise.Binary;
import dev.tensite.program.Elementwise.Cast;
import dev.tensite.program.Elementwise.Compare;
import dev.tensite.program.Elementwise.Select;
import dev.tensite.program.Elementwise.Unary;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/** States the elementwise operations of a program as expressions. Each method gives null for one that has no kernel. */
public final class Translation {
    private static final Set<MapOp> EXACT =
            EnumSet.of(MapOp.NEG, MapOp.ABS, MapOp.FLOOR, MapOp.ROUND, MapOp.MIN, MapOp.MAX, MapOp.REM);

    private Translation() {}

    public static @Nullable Typed chain(Chain chain, List<Typed> operands) {
        List<Typed> registers = new ArrayList<>(operands);
        for (Chain.Step step : chain.steps()) {
            List<Typed> read = new ArrayList<>(3);
            for (int i = 0; i < step.operands().size(); i++) {
                read.add(registers.get(step.operands().get(i)));
            }
            Typed result = step(step.operation(), read);
            if (result == null) {
                return null;
            }
            registers.add(result);
        }
        return registers.getLast();
    }

    public static @Nullable Typed step(Elementwise operation, List<Typed> operands) {
        Typed x = operands.getFirst();
        return switch (operation) {
            case Unary function -> unary(function, x);
            case Binary function -> binary(function, x, operands.get(1));
            case Compare relation -> Typed.of(compare(relation, x, operands.get(1)), ElementType.BOOL);
            case Select _ -> select(x, operands.get(1), operands.get(2));
            case Cast cast -> Casts.cast(x, cast.target());
            case Gelu gelu
            when !x.expression().wide ->
                onFloats(gelu.approximate() ? MapOp.GELU_TANH : MapOp.GELU, x.type(), x.expression());
            default -> null;
        };
    }

    private static Typed onFloats(MapOp op, ElementType type, Expression... arguments) {
        Expression result = Expression.apply(op, arguments);
        return EXACT.contains(op) ? Typed.of(result, type) : Typed.rounded(result, type);
    }

    private static @Nullable Typed unary(Unary function, Typed x) {
        ElementType type = x.type();
        if (type == ElementType.BOOL) {
            return Typed.of(Expression.apply(MapOp.EQUAL, x.expression(), Expression.of(0)), type);
        }
        if (type.isFloat() && !x.expression().wide) {
            return onFloats(MapOp.valueOf(function.name()), type, x.expression());
        }
        LongBinaryOperator scalar = Words.unary(function, type);
        return scalar == null ? null : onWords(scalar, x, x);
    }

    private static Typed binary(Binary function, Typed x, Typed y) {
        ElementType type = x.type();
        if (!x.expression().wide) {
            if (type.isFloat() || function == Binary.MIN || function == Binary.MAX) {
                return onFloats(MapOp.valueOf(function.name()), type, x.expression(), y.expression());
            }
            if (type == ElementType.BOOL) {
                return Typed.of(logic(function, x.expression(), y.expression()), type);
            }
        }
        Expression left = x.exact();
        Expression right = y.exact();
        long bound = x.bound() + y.bound();
        boolean additive = function == Binary.ADD || function == Binary.SUB;
        if (additive && left != null && right != null && bound <= Typed.EXACT_LIMIT) {
            Expression result = Expression.apply(function == Binary.ADD ? MapOp.ADD : MapOp.SUB, left, right);
            return x.expression().wide ? Typed.exactly(result, type, bound) : Typed.rounded(result, type);
        }
        return onWords(Words.binary(function, type), x, y);
    }

    private static Expression logic(Binary function, Expression x, Expression y) {
        return switch (function) {
            case AND -> Expression.apply(MapOp.MUL, x, y);
            case OR -> Expression.apply(MapOp.MAX, x, y);
            default -> Expression.apply(MapOp.NONZERO, Expression.apply(MapOp.SUB, x, y));
        };
    }

    private static Typed onWords(LongBinaryOperator function, Typed x, Typed y) {
        Expression result = Expression.apply(
                WideKernels.onLongs(function), true, Casts.toLongs(x.expression()), Casts.toLongs(y.expression()));
        return Typed.of(x.expression().wide ? result : Casts.toFloats(result), x.type());
    }

    private static Expression compare(Compare relation, Typed x, Typed y) {
        if (!x.expression().wide) {
            return Expression.apply(MapOp.valueOf(relation.name()), x.expression(), y.expression());
        }
        Kernel kernel = WideKernels.narrowing(Words.compare(relation, x.type()));
        return Expression.apply(kernel, false, x.expression(), y.expression());
    }

    private static Typed select(Typed condition, Typed yes, Typed no) {
        Expression[] arguments = {condition.expression(), yes.expression(), no.expression()};
        Expression result = yes.expression().wide
                ? Expression.apply(WideKernels.SELECT, true, arguments)
                : Expression.apply(MapOp.SELECT, arguments);
        return Typed.of(result, yes.type());
    }
}
