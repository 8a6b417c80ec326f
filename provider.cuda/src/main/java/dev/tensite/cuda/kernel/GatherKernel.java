package dev.tensite.cuda.kernel;

import dev.tensite.ElementType;
import dev.tensite.cuda.kernel.call.Arguments;
import dev.tensite.cuda.kernel.call.Axes;
import dev.tensite.cuda.kernel.call.Call;
import dev.tensite.cuda.kernel.call.Operand;
import dev.tensite.cuda.kernel.call.Placed;
import dev.tensite.cuda.kernel.call.Routine;
import dev.tensite.cuda.kernel.call.Space;
import dev.tensite.cuda.kernel.scalar.Elements;
import dev.tensite.cuda.ptx.Code;
import dev.tensite.cuda.ptx.Val;
import java.util.Arrays;
import java.util.List;

/** Copies one element per thread from where an index says. */
public record GatherKernel(int rank, ElementType type) implements Routine {
    /** What precedes the axis, the indices, and what follows. */
    private static final int LEAST_RANK = 3;

    public static Call call(Placed data, int axis, Placed indices, Bounds bounds, Placed target) {
        int[] shape = data.shape();
        Placed everyIndex = indices.repeated(indices.rank(), Arrays.copyOfRange(shape, axis + 1, shape.length))
                .repeated(0, Arrays.copyOf(shape, axis));
        Placed firstSlice = data.pick(axis, 0).repeated(axis, indices.shape());
        List<Placed> merged = Axes.merge(List.of(firstSlice, everyIndex, target), 0, target.rank(), LEAST_RANK);
        Arguments arguments = new Arguments()
                .space("elements", merged.getLast().shape())
                .operand("data", merged.get(0))
                .operand("indices", merged.get(1))
                .pointer("out", target)
                .integer("slice_stride", data.stride(axis));
        Routine routine = new GatherKernel(merged.getLast().rank(), Elements.asBits(data.type()));
        return new Call(routine, Routine.gridFor(target.size()), bounds.bind(arguments));
    }

    @Override
    public String name() {
        return "gather";
    }

    @Override
    public void write(Code code) {
        Space elements = new Space(code, "elements", rank);
        Val item = Routine.item(code, elements.size());
        List<Val> coordinates = elements.coordinates(item);
        Val index = Operand.of(code, "indices", ElementType.INT64)
                .at(coordinates)
                .memory()
                .load();
        Bounds.Checked checked = Bounds.check(index);
        Operand source = new Operand("data", type, checked.position().mul(code.integer("slice_stride")));
        Elements.array(code, "out", type)
                .at(item)
                .store(source.at(coordinates).memory().loadIf(checked.sound()));
    }
}
