package dev.tensite.formats.onnx.operator;

import dev.tensite.BadRequestException;
import dev.tensite.ElementType;
import dev.tensite.Tensor;
import dev.tensite.core.graph.Shapes;
import dev.tensite.core.trace.Term;
import dev.tensite.formats.onnx.graph.Call;
import dev.tensite.formats.onnx.graph.OperatorTable;
import java.util.Arrays;

/** Operators that make a tensor from attributes, shapes or bounds. */
final class Generators {
    private Generators() {}

    static void addTo(OperatorTable table) {
        table.add("Constant", 1, call -> call.trace().constant(call.attributes().constant()));
        table.add("ConstantOfShape", 9, Generators::filled);
        table.add("Range", 11, Generators::range).widened();
        table.add("Shape", 1, Generators::shape).ofTypesAlone();
        table.add(
                "Size",
                1,
                call -> call.trace().constant(Tensor.scalar(call.input(0).type().size())));
    }

    private static Term filled(Call call) {
        Tensor value = call.attributes().has("value") ? call.attributes().tensor("value") : Tensor.scalar(0f);
        return call.trace().constant(value.reshape()).broadcastTo(Reshaping.extents(call.longs(0)));
    }

    private static Term range(Call call) {
        Term start = call.scalar(0);
        if (call.real(2) == 0) {
            throw new BadRequestException("the step of a range cannot be 0");
        }
        long count;
        if (start.elementType().isFloat()) {
            double span = call.real(1) - call.real(0);
            double rounded = start.elementType() == ElementType.FLOAT64 ? span : (float) span;
            count = (long) Math.ceil(rounded / call.real(2));
        } else {
            count = Math.ceilDiv(Math.subtractExact(call.longValue(1), call.longValue(0)), call.longValue(2));
        }
        Term steps = call.trace().iota(Shapes.extent(Math.max(count, 0)));
        return steps.cast(start.elementType()).mul(call.scalar(2)).add(start);
    }

    private static Term shape(Call call) {
        Term x = call.input(0);
        int from = bound(call, "start", 0);
        long[] extents = new long[Math.max(bound(call, "end", x.rank()) - from, 0)];
        Arrays.setAll(extents, i -> x.extent(from + i));
        return call.trace().longs(extents);
    }

    private static int bound(Call call, String attribute, int fallback) {
        int rank = call.input(0).rank();
        long axis = call.attributes().has(attribute) ? call.attributes().longValue(attribute) : fallback;
        return Math.clamp(axis < 0 ? axis + rank : axis, 0, rank);
    }
}
