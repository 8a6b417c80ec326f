package dev.tensite.formats.onnx.operator;

import dev.tensite.BadRequestException;
import dev.tensite.InvalidModelException;
import dev.tensite.core.graph.Shapes;
import dev.tensite.core.trace.Term;
import dev.tensite.formats.onnx.control.Sequences;
import dev.tensite.formats.onnx.graph.Call;
import dev.tensite.formats.onnx.graph.OperatorTable;
import java.util.List;
import java.util.stream.IntStream;

/** Operators that take parts of a tensor along its axes, or join them. */
final class Slicing {
    private Slicing() {}

    static void addTo(OperatorTable table) {
        table.add("Concat", 1, Slicing::concat);
        table.add("Gather", 1, call -> call.input(0).gather(call.axis(0, call.input(0)), call.input(1)));
        table.add("Slice", 1, Slicing::slice);
        table.addSeveral("Split", 2, Slicing::split);
    }

    private static Term concat(Call call) {
        int axis = call.opset() < 4
                ? call.attributes().integer("axis", 1)
                : call.attributes().integer("axis");
        List<Term> parts = call.inputs();
        // Exporters start a cache or a list with an empty tensor whose other extents are arbitrary.
        if (parts.stream().anyMatch(part -> part.size() > 0)) {
            parts.removeIf(part -> part.size() == 0);
        }
        return call.trace().concat(axis, parts);
    }

    private static Term slice(Call call) {
        Term result = call.input(0);
        boolean inAttributes = call.opset() < 10;
        long[] starts = inAttributes ? call.attributes().longs("starts") : call.longs(1);
        long[] ends = inAttributes ? call.attributes().longs("ends") : call.longs(2);
        int[] given = call.integers("axes", 3);
        int[] axes = given.length == 0 ? Shapes.range(0, starts.length) : given;
        long[] steps = call.has(4) ? call.longs(4) : new long[0];
        if (ends.length != starts.length
                || Shapes.axes(axes, result.rank()).length != starts.length
                || (steps.length > 0 && steps.length != starts.length)) {
            throw new BadRequestException("starts, ends, axes and steps differ in length");
        }
        for (int i = 0; i < starts.length; i++) {
            result = slice(result, axes[i], starts[i], ends[i], steps.length == 0 ? 1 : steps[i]);
        }
        return result;
    }

    private static Term slice(Term x, int axis, long start, long end, long step) {
        if (step == 0) {
            throw new BadRequestException("the step of a slice cannot be 0");
        }
        int extent = x.extent(axis);
        if (extent == 0) {
            return x;
        }
        int stride = Math.clamp(step, -extent, extent);
        int last = step > 0 ? extent : extent - 1;
        int from = Math.clamp(start < 0 ? start + extent : start, 0, last);
        int to = Math.clamp(end < 0 ? end + extent : end, step > 0 ? 0 : -1, last);
        return x.stride(axis, from, Math.max(Math.ceilDiv(to - from, stride), 0), stride);
    }

    private static List<Term> split(Call call) {
        Term x = call.input(0);
        int axis = call.axis(0, x);
        int[] sizes = call.integers("split", 1);
        if (sizes.length == 0) {
            sizes = evenSizes(call, x.extent(axis));
        }
        if (sizes.length != call.outputCount()) {
            throw new BadRequestException(sizes.length + " sizes are given for " + call.outputCount() + " outputs");
        }
        return Sequences.split(x, axis, sizes);
    }

    /** From opset 18 the last part may be smaller. */
    private static int[] evenSizes(Call call, int extent) {
        int parts = call.outputCount();
        if (call.attributes().integer("num_outputs", parts) != parts) {
            throw new InvalidModelException("attribute \"num_outputs\" differs from its " + parts + " outputs");
        }
        if (call.opset() < 18 && extent % parts != 0) {
            throw new BadRequestException("an extent of " + extent + " does not split into " + parts + " equal parts");
        }
        int size = Math.ceilDiv(extent, parts);
        return IntStream.range(0, parts)
                .map(part -> Math.clamp(extent - (long) part * size, 0, size))
                .toArray();
    }
}
