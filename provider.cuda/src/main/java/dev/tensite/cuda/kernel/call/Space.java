package dev.tensite.cuda.kernel.call;

import dev.tensite.cuda.ptx.Code;
import dev.tensite.cuda.ptx.Type;
import dev.tensite.cuda.ptx.Val;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;

/** Extents as a kernel sees them: they turn a row-major position, which is below 2^31, into coordinates. */
public record Space(Code code, String name, int rank) {
    /**
     * A GPU divides in some twenty instructions. For a divisor d of s bits, multiplying by {@code ceil(2^(31+s) / d)} and
     * shifting takes three, and is exact for dividends of 31 bits.
     */
    static void bind(Arguments arguments, String name, int[] extents) {
        arguments.integer(name + "_size", Arrays.stream(extents).reduce(1, (size, extent) -> size * extent));
        for (int axis = 1; axis < extents.length; axis++) {
            int divisor = Math.max(extents[axis], 1);
            int bits = Integer.SIZE - Integer.numberOfLeadingZeros(divisor - 1);
            arguments
                    .integer(name + "_negated" + axis, -divisor)
                    .integer(name + "_inverse" + axis, (int) Math.ceilDiv(1L << (31 + bits), divisor))
                    .integer(name + "_shift" + axis, bits);
        }
    }

    public Val size() {
        return code.integer(name + "_size");
    }

    /** The first coordinate takes whatever the others leave, so it is out of range if the position is. */
    public List<Val> coordinates(Val position) {
        Deque<Val> coordinates = new ArrayDeque<>();
        Val rest = position;
        for (int axis = rank - 1; axis > 0; axis--) {
            Val quotient = rest.add(rest)
                    .as(Type.U32)
                    .mulHigh(code.parameter(name + "_inverse" + axis, Type.U32))
                    .shiftRight(code.integer(name + "_shift" + axis))
                    .as(Type.S32);
            coordinates.addFirst(quotient.mulAdd(code.integer(name + "_negated" + axis), rest));
            rest = quotient;
        }
        coordinates.addFirst(rest);
        return List.copyOf(coordinates);
    }
}
