package dev.tensite.cuda.kernel.call;

import dev.tensite.cuda.kernel.scalar.Elements;
import dev.tensite.cuda.plan.Argument;
import dev.tensite.cuda.ptx.Parameter;
import dev.tensite.cuda.ptx.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** The named arguments of a call. Their names and widths, in order, are the kernel's signature. */
public final class Arguments {
    private final List<Parameter> parameters = new ArrayList<>();
    private final List<Given> values = new ArrayList<>();

    /** The value of an argument. */
    public sealed interface Given {}

    /** A number. */
    public record Known(Argument argument) implements Given {}

    /** The address of a tensor's first element. */
    public record Pointer(Placed tensor) implements Given {}

    public Arguments integer(String name, int value) {
        return add(name, 32, new Known(new Argument.Bits32(value)));
    }

    /** The low bits of a value, as many as a type has. */
    public Arguments bits(String name, Type type, long bits) {
        return type.width() == 32 ? integer(name, (int) bits) : add(name, 64, new Known(new Argument.Bits64(bits)));
    }

    public Arguments real(String name, Type type, double value) {
        return bits(
                name,
                type,
                type == Type.F32 ? Float.floatToRawIntBits((float) value) : Double.doubleToRawLongBits(value));
    }

    /** For {@link Elements#array}. */
    public Arguments pointer(String name, Placed tensor) {
        return add(name, 64, new Pointer(tensor));
    }

    /** For an {@link Operand}. */
    public Arguments operand(String name, Placed tensor) {
        pointer(name, tensor);
        for (int axis = 0; axis < tensor.rank(); axis++) {
            integer(Operand.strideName(name, axis), tensor.stride(axis));
        }
        return this;
    }

    /** For a {@link Space}. */
    public Arguments space(String name, int... extents) {
        Space.bind(this, name, extents);
        return this;
    }

    /** For a {@link Space} of some of a tensor's axes. */
    public Arguments space(String name, Placed tensor, int from, int to) {
        return space(name, Arrays.copyOfRange(tensor.shape(), from, to));
    }

    public List<Parameter> parameters() {
        return List.copyOf(parameters);
    }

    public List<Given> values() {
        return Collections.unmodifiableList(values);
    }

    private Arguments add(String name, int width, Given value) {
        parameters.add(new Parameter(name, width));
        values.add(value);
        return this;
    }
}
