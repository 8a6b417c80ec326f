package dev.tensite.cuda.kernel.call;

import dev.tensite.ElementType;
import dev.tensite.cuda.kernel.scalar.Elements;
import dev.tensite.cuda.ptx.Code;
import dev.tensite.cuda.ptx.Memory;
import dev.tensite.cuda.ptx.Val;
import java.util.List;

/**
 * A {@link Placed} tensor as a kernel sees it, with some of its coordinates already chosen. No tensor has 2^31 elements,
 * so the offset of a real element fits 32 bits, even if a sum on the way to it wraps.
 */
public record Operand(String name, ElementType type, Val offset) {
    public static Operand of(Code code, String name, ElementType type) {
        return new Operand(name, type, code.number(0));
    }

    static String strideName(String name, int axis) {
        return name + "_stride" + axis;
    }

    public Val stride(int axis) {
        return offset.code().integer(strideName(name, axis));
    }

    /** Moves along one axis. */
    public Operand along(int axis, Val steps) {
        return new Operand(name, type, steps.mulAdd(stride(axis), offset));
    }

    /** Moves along consecutive axes. */
    public Operand along(int firstAxis, List<Val> coordinates) {
        Operand moved = this;
        for (int i = 0; i < coordinates.size(); i++) {
            moved = moved.along(firstAxis + i, coordinates.get(i));
        }
        return moved;
    }

    /** Moves along the leading axes. */
    public Operand at(List<Val> coordinates) {
        return along(0, coordinates);
    }

    public Memory memory() {
        return Elements.array(offset.code(), name, type).at(offset);
    }

    /** The element for arithmetic, or zero without touching memory. */
    public Val widenedIf(Val condition) {
        return Elements.widen(type, memory().loadIf(condition));
    }

    /** Stores the result of arithmetic. */
    public void narrowIf(Val condition, Val wide) {
        memory().storeIf(condition, Elements.narrow(type, wide));
    }
}
