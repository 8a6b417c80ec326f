package dev.tensite.formats.onnx.operator;

import dev.tensite.BadRequestException;
import dev.tensite.core.graph.Shapes;
import dev.tensite.core.trace.Term;
import dev.tensite.formats.onnx.graph.Call;
import dev.tensite.formats.onnx.graph.OperatorTable;
import dev.tensite.program.Elementwise.Binary;
import java.util.Arrays;
import java.util.List;

/** The Pad operator, which also crops. */
final class Padding {
    private enum Mode {
        CONSTANT,
        REFLECT,
        EDGE,
        WRAP
    }

    private Padding() {}

    static void addTo(OperatorTable table) {
        table.add("Pad", 2, Padding::pad).note("Negative pads crop before other modes than `constant` repeat.");
    }

    private static Term pad(Call call) {
        Term x = call.input(0);
        int[] pads = call.integers("pads", 1);
        int[] axes = call.has(3) ? call.integers(3) : Shapes.range(0, x.rank());
        if (pads.length != 2 * Shapes.axes(axes, x.rank()).length) {
            throw new BadRequestException(axes.length + " axes need twice as many pads, not " + Shapes.text(pads));
        }
        int[] before = new int[x.rank()];
        int[] after = new int[x.rank()];
        for (int i = 0; i < axes.length; i++) {
            before[Shapes.axis(axes[i], x.rank())] = pads[i];
            after[Shapes.axis(axes[i], x.rank())] = pads[axes.length + i];
        }
        Mode mode = call.attributes().choice("mode", Mode.CONSTANT);
        if (mode == Mode.CONSTANT) {
            Term fill = call.has(2) && call.input(2).size() > 0
                    ? call.scalar(2)
                    : x.scalar(call.attributes().real("value", 0));
            return crop(x.pad(positive(before), positive(after), fill), before, after);
        }
        Term result = crop(x, before, after);
        for (int axis = 0; axis < x.rank(); axis++) {
            result = extend(result, axis, Math.max(before[axis], 0), Math.max(after[axis], 0), mode);
        }
        return result;
    }

    private static int[] positive(int[] pads) {
        return Arrays.stream(pads).map(pad -> Math.max(pad, 0)).toArray();
    }

    private static Term crop(Term x, int[] before, int[] after) {
        Term result = x;
        for (int axis = 0; axis < x.rank(); axis++) {
            if (before[axis] < 0 || after[axis] < 0) {
                result = result.slice(axis, -Math.min(before[axis], 0), x.extent(axis) + Math.min(after[axis], 0));
            }
        }
        return result;
    }

    private static Term extend(Term x, int axis, int before, int after, Mode mode) {
        if (before == 0 && after == 0) {
            return x;
        }
        int extent = x.extent(axis);
        if (extent == 0) {
            throw new BadRequestException("axis " + axis + " of " + x + " is empty, so it has nothing to repeat");
        }
        Term head = x.gather(axis, sources(x.trace().iota(before).sub(before), extent, mode));
        Term tail = x.gather(axis, sources(x.trace().iota(after).add(extent), extent, mode));
        return x.trace().concat(axis, List.of(head, x, tail));
    }

    /** Where the elements at positions outside an axis come from. */
    private static Term sources(Term positions, int extent, Mode mode) {
        if (mode == Mode.EDGE || extent == 1) {
            return positions.max(0).min(extent - 1);
        }
        if (mode == Mode.WRAP) {
            // A negative remainder counts from the end, as it should.
            return positions.zip(Binary.REM, positions.scalar(extent));
        }
        Term period = positions.scalar(2.0 * (extent - 1));
        Term phase = positions.abs().zip(Binary.REM, period);
        return phase.min(period.sub(phase));
    }
}
