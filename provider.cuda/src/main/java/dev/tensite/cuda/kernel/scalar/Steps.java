package dev.tensite.cuda.kernel.scalar;

import dev.tensite.ElementType;
import dev.tensite.UnsupportedException;
import dev.tensite.core.composite.Gelu;
import dev.tensite.cuda.ptx.Type;
import dev.tensite.cuda.ptx.Val;
import dev.tensite.program.Elementwise;
import dev.tensite.program.Elementwise.Binary;
import dev.tensite.program.Elementwise.Bitcast;
import dev.tensite.program.Elementwise.Cast;
import dev.tensite.program.Elementwise.Compare;
import dev.tensite.program.Elementwise.Select;
import dev.tensite.program.Elementwise.Unary;
import dev.tensite.program.Fold;
import java.util.List;

/** The table from elementwise operations to instructions. */
public final class Steps {
    private Steps() {}

    /** Applies an operation to held elements. The type is that of the last operand. */
    public static Val apply(Elementwise operation, ElementType type, List<Val> operands) {
        Val first = operands.getFirst();
        Val last = operands.getLast();
        return switch (operation) {
            case Select _ -> first.eq(0).select(last, operands.get(1));
            case Cast cast -> Elements.cast(type, cast.target(), first);
            case Bitcast bitcast -> Elements.extend(bitcast.target(), first);
            case Compare relation ->
                Elements.bool(compare(relation, Elements.widen(type, first), Elements.widen(type, last)));
            case Unary function -> Elements.narrow(type, unary(function, Elements.widen(type, first)));
            case Binary function ->
                Elements.narrow(type, binary(function, Elements.widen(type, first), Elements.widen(type, last)));
            case Gelu gelu -> Elements.narrow(type, gelu(Elements.widen(type, first), gelu.approximate()));
            default -> throw new UnsupportedException("the CUDA site does not have " + operation.id());
        };
    }

    /** Whether an operation takes loops, doubles or hundreds of instructions. */
    public static boolean isLong(Elementwise operation) {
        return switch (operation) {
            case Unary.SIN, Unary.COS, Binary.POW, Binary.REM -> true;
            default -> false;
        };
    }

    private static Val compare(Compare relation, Val left, Val right) {
        return switch (relation) {
            case EQUAL -> left.eq(right);
            case LESS -> left.lt(right);
            case LESS_EQUAL -> left.le(right);
        };
    }

    private static Val unary(Unary function, Val x) {
        return switch (function) {
            case NEG -> x.neg();
            case ABS -> x.type() == x.type().unsigned() ? x : x.abs();
            case FLOOR -> x.convert(".rmi", x.type());
            case ROUND -> x.convert(".rni", x.type());
            case SQRT -> x.sqrt();
            case EXP -> Exponentials.exp(x);
            case EXPM1 -> Exponentials.expm1(x);
            case LOG -> Logarithms.log(x);
            case LOG1P -> Logarithms.log1p(x);
            case SIN -> Trigonometry.sin(x);
            case COS -> Trigonometry.cos(x);
            case ATAN -> Trigonometry.atan(x);
            case TANH -> Exponentials.tanh(x);
            case ERF -> ErrorFunction.erf(x);
            case SIGMOID -> Exponentials.sigmoid(x);
            case NOT -> x.not();
        };
    }

    private static Val binary(Binary function, Val left, Val right) {
        boolean floats = left.type().isFloat();
        return switch (function) {
            case ADD -> left.add(right);
            case SUB -> left.sub(right);
            case MUL -> left.mul(right);
            case DIV -> floats ? left.div(right) : Division.quotient(left, right);
            case REM -> floats ? Division.floatRemainder(left, right) : Division.remainder(left, right);
            case POW -> floats ? Powers.ofFloat(left, right) : Powers.ofInteger(left, right);
            case MIN -> Folds.apply(Fold.MIN, left, right);
            case MAX -> Folds.apply(Fold.MAX, left, right);
            case AND -> left.and(right);
            case OR -> left.or(right);
            case XOR -> left.xor(right);
            case SHIFT_LEFT -> left.shiftLeft(distance(right));
            case SHIFT_RIGHT -> left.shiftRight(distance(right));
        };
    }

    /** Read without its sign a negative distance is huge, and shifts every bit out as it should. */
    private static Val distance(Val distance) {
        Val unsigned = distance.as(distance.type().unsigned());
        return unsigned.min(unsigned.like(distance.type().width())).to(Type.U32);
    }

    private static Val gelu(Val x, boolean approximate) {
        Val gate = approximate
                ? Exponentials.tanh(x.mul(x).mul(x).mulAdd(Gelu.CUBIC, x).mul(Gelu.SCALE))
                : ErrorFunction.erf(x.mul(Math.sqrt(0.5)));
        return x.mul(0.5).mul(gate.add(1));
    }
}
