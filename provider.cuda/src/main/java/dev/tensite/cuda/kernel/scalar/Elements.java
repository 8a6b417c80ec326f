package dev.tensite.cuda.kernel.scalar;

import dev.tensite.ElementType;
import dev.tensite.Tensor;
import dev.tensite.cuda.ptx.Code;
import dev.tensite.cuda.ptx.Memory;
import dev.tensite.cuda.ptx.Type;
import dev.tensite.cuda.ptx.Val;

/**
 * How elements lie in registers. An element is <em>held</em> as memory has it: a 16-bit float as its bits, so that moving
 * it changes none. It is <em>widened</em> for arithmetic, and the result is <em>narrowed</em> again.
 */
public final class Elements {
    private Elements() {}

    public static Type held(ElementType type) {
        if (type.isFloat() && !isHalf(type)) {
            return type.byteSize() == 8 ? Type.F64 : Type.F32;
        }
        Type unsigned = type.byteSize() == 8 ? Type.U64 : Type.U32;
        return type.isInteger() && !type.isUnsigned() ? unsigned.signed() : unsigned;
    }

    /** The type that arithmetic and sums use. */
    public static Type wide(ElementType type) {
        return isHalf(type) ? Type.F32 : held(type);
    }

    public static boolean isHalf(ElementType type) {
        return type.isFloat() && type.byteSize() == 2;
    }

    /** The type as which elements are moved, so that one kernel serves all types of a width. */
    public static ElementType asBits(ElementType type) {
        return switch (type.byteSize()) {
            case 1 -> ElementType.UINT8;
            case 2 -> ElementType.UINT16;
            case 4 -> ElementType.UINT32;
            default -> ElementType.UINT64;
        };
    }

    /** The array of held elements that a parameter points to. */
    public static Memory array(Code code, String parameter, ElementType type) {
        return Memory.global(code, parameter, held(type), type.byteSize());
    }

    public static Val widen(ElementType type, Val held) {
        if (type == ElementType.FLOAT16) {
            return held.code().compute(Type.F16, "cvt.u16.u32", held).to(Type.F32);
        }
        return type == ElementType.BFLOAT16 ? held.shiftLeft(16).as(Type.F32) : held;
    }

    /** Rounds a float or wraps an integer. Float16 also takes a double. */
    public static Val narrow(ElementType type, Val wide) {
        if (type == ElementType.FLOAT16) {
            return wide.code().compute(Type.U32, "cvt.u32.u16", wide.to(Type.F16));
        }
        if (type == ElementType.BFLOAT16) {
            Val bits = wide.as(Type.U32);
            Val toEven = bits.shiftRight(16).modulo(2).add(0x7FFF);
            return wide.isNaN().select(bits.like(0x7FC0), bits.add(toEven).shiftRight(16));
        }
        return type == ElementType.BOOL ? wide.modulo(2) : extend(type, wide);
    }

    /** The held element whose bits are the low ones of a register of its width. */
    public static Val extend(ElementType type, Val bits) {
        int unused = held(type).width() - 8 * type.byteSize();
        Val typed = bits.as(held(type));
        return unused == 0 ? typed : typed.shiftLeft(unused).shiftRight(unused);
    }

    public static Val bool(Val predicate) {
        Code code = predicate.code();
        return predicate.select(code.number(Type.U32, 1), code.number(Type.U32, 0));
    }

    /** Converts a held element as {@link Tensor#cast} does. */
    static Val cast(ElementType from, ElementType to, Val held) {
        if (from == to) {
            return held;
        }
        Val value = widen(from, held);
        if (to == ElementType.BOOL) {
            return bool(value.eq(0).not());
        }
        if (to == ElementType.BFLOAT16) {
            return narrow(to, roundedToOdd(value));
        }
        if (to == ElementType.FLOAT16) {
            // An integer that float32 would round is far beyond float16, so it is never rounded twice.
            return narrow(to, from.isFloat() ? value : value.to(Type.F32));
        }
        if (from.isFloat() && !to.isFloat()) {
            // The conversion saturates, but what it makes of NaN depends on the types.
            Val whole = value.to(to.byteSize() < 4 ? Type.S32 : held(to));
            return extend(to, value.isNaN().select(whole.like(0), whole));
        }
        return extend(to, value.to(held(to)));
    }

    /** A float32 whose last bit is set if it is inexact, so that rounding it again equals rounding once. */
    private static Val roundedToOdd(Val value) {
        if (value.type() == Type.F32) {
            return value;
        }
        Val truncated = value.convert(".rz", Type.F32);
        Val inexact = truncated.to(value.type()).eq(value).not();
        return truncated.as(Type.U32).or(bool(inexact)).as(Type.F32);
    }

    /** A signed integer that orders as elements do in a sort: the zeros are equal, and NaN is largest. */
    public static Val sortKey(ElementType type, Val held) {
        Val value = widen(type, held);
        Val bits = value.as(value.type().signed());
        long sign = 1L << (bits.type().width() - 1);
        if (!type.isFloat()) {
            return value.type() == bits.type() ? bits : bits.xor(bits.code().bits(bits.type(), sign));
        }
        Val largest = bits.code().bits(bits.type(), sign - 1);
        Val size = bits.and(largest);
        return value.isNaN().select(largest, bits.lt(0).select(size.neg(), size));
    }
}
