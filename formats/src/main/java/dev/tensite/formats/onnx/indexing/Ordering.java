package dev.tensite.formats.onnx.indexing;

import dev.tensite.core.graph.Shapes;
import dev.tensite.core.trace.Term;
import dev.tensite.formats.onnx.graph.Call;
import dev.tensite.program.Fold;
import java.util.List;

/** The operators that go along an axis in order: the largest elements, and running sums and products. */
final class Ordering {
    private Ordering() {}

    /** Always sorted, which also answers a node that leaves the order open. */
    static List<Term> topK(Call call) {
        Term x = call.input(0);
        int axis = call.axis(-1, x);
        int count = call.opset() < 10 ? call.attributes().integer("k") : call.integer(1);
        Term indices = x.argSort(axis, call.attributes().flag("largest", true), count);
        return List.of(Addressing.take(x, axis, indices), indices);
    }

    static Term running(Call call, Fold fold) {
        Term x = call.input(0);
        int axis = Shapes.axis(call.longValue(1), x.rank());
        boolean reverse = call.attributes().flag("reverse", false);
        Term ordered = reverse ? x.reverse(axis) : x;
        if (call.attributes().flag("exclusive", false)) {
            ordered = Axes.pad(ordered, axis, 1, 0, fold == Fold.SUM ? 0 : 1).slice(axis, 0, x.extent(axis));
        }
        Term y = ordered.scan(fold, axis);
        return reverse ? y.reverse(axis) : y;
    }
}
