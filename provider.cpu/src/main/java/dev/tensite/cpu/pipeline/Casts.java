package dev.tensite.cpu.pipeline;

import dev.tensite.ElementType;
import dev.tensite.Tensor;
import dev.tensite.cpu.kernel.MapOp;
import dev.tensite.cpu.memory.Codec;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/** Conversions between element types, as {@link Tensor#cast} defines them. */
final class Casts {
    private Casts() {}

    /** Returns null for the few conversions that would round twice here. */
    static @Nullable Typed cast(Typed x, ElementType target) {
        ElementType source = x.type();
        Expression exact = x.exact();
        if (source == target) {
            return x;
        }
        if (exact != null && target.isInteger() && Codec.isWide(target) && !target.isUnsigned()) {
            return Typed.exactly(exact, target, x.bound());
        }
        if (exact != null && !Codec.isWide(target)) {
            boolean fits = source == ElementType.BOOL || (source.byteSize() == 1 && target.isFloat());
            return fits ? Typed.of(exact, target) : Typed.rounded(exact, target);
        }
        Expression converted = source.isFloat() ? fromFloat(x, target) : fromInteger(x, target);
        return converted == null ? null : Typed.of(converted, target);
    }

    /** Converts floats to a type that is stored as floats. */
    static Expression narrow(Expression floats, ElementType type) {
        if (type == ElementType.FLOAT32) {
            return floats;
        }
        MapOp op;
        if (type.isFloat()) {
            op = type == ElementType.FLOAT16 ? MapOp.TO_FLOAT16 : MapOp.TO_BFLOAT16;
        } else if (type == ElementType.BOOL) {
            op = MapOp.NONZERO;
        } else if (type.byteSize() == 1) {
            op = type.isUnsigned() ? MapOp.TO_UINT8 : MapOp.TO_INT8;
        } else {
            op = type.isUnsigned() ? MapOp.TO_UINT16 : MapOp.TO_INT16;
        }
        return Expression.apply(op, floats);
    }

    /** Whole numbers as longs. */
    static Expression toLongs(Expression x) {
        return x.wide ? x : Expression.apply(WideKernels.widening(value -> (long) value), true, x);
    }

    static Expression toFloats(Expression x) {
        return narrowing((value, _) -> (float) value, x);
    }

    private static @Nullable Expression fromFloat(Typed typed, ElementType target) {
        Expression x = typed.expression();
        if (!x.wide && !Codec.isWide(target)) {
            return narrow(x, target);
        }
        Expression real = x.wide ? x : Expression.apply(WideKernels.widening(Words::word), true, x);
        if (target == ElementType.FLOAT64) {
            return real;
        } else if (target == ElementType.FLOAT32) {
            return narrowing((word, _) -> (float) Words.real(word), real);
        } else if (target == ElementType.BOOL) {
            return narrowing((word, _) -> Words.real(word) == 0 ? 0 : 1, real);
        } else if (target == ElementType.INT64) {
            return onLongs((word, _) -> (long) Words.real(word), real);
        } else if (target == ElementType.INT32) {
            return onLongs((word, _) -> (int) Words.real(word), real);
        }
        return null;
    }

    private static @Nullable Expression fromInteger(Typed typed, ElementType target) {
        Expression x = toLongs(typed.expression());
        if (target == ElementType.BOOL) {
            return narrowing((value, _) -> value == 0 ? 0 : 1, x);
        } else if (target.isInteger()) {
            return Codec.isWide(target)
                    ? onLongs((value, _) -> Words.wrap(value, target), x)
                    : narrowing((value, _) -> (float) Words.wrap(value, target), x);
        } else if (typed.type() == ElementType.UINT64 || target == ElementType.BFLOAT16) {
            return null;
        } else if (target == ElementType.FLOAT64) {
            return onLongs((value, _) -> Words.word((double) value), x);
        }
        // Whatever a float has to round is far too large for a half.
        return narrow(toFloats(x), target);
    }

    private static Expression narrowing(WideKernels.ToFloat function, Expression x) {
        return Expression.apply(WideKernels.narrowing(function), false, x);
    }

    private static Expression onLongs(LongBinaryOperator function, Expression x) {
        return Expression.apply(WideKernels.onLongs(function), true, x);
    }
}
