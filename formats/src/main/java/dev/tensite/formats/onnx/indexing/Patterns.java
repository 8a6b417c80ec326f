package dev.tensite.formats.onnx.indexing;

import dev.tensite.ElementType;
import dev.tensite.core.trace.Term;
import dev.tensite.formats.onnx.graph.Call;

/** The operators that choose between two values by comparing positions. */
final class Patterns {
    private Patterns() {}

    static Term oneHot(Call call) {
        int depth = Axes.extent(call.input(1), "depth");
        Term values = Axes.ofShape(call.input(2), "values", 2);
        int axis = call.attributes().integer("axis", -1);
        Term indices = call.input(0).cast(ElementType.INT64).unsqueeze(axis);
        if (call.opset() >= 11) {
            indices = indices.lessThan(indices.scalar(0)).select(indices.add(depth), indices);
        }
        return Axes.along(call.trace().iota(depth), axis, indices.rank())
                .equalTo(indices)
                .select(Axes.at(values, 0, 1), Axes.at(values, 0, 0));
    }

    static Term triangle(Call call) {
        Term x = Axes.ofRankAtLeast(call.input(0), 2, "the input");
        Term diagonals = diagonals(x);
        Term k = call.has(1) ? call.scalar(1) : diagonals.scalar(0);
        Term kept = call.attributes().flag("upper", true) ? k.atMost(diagonals) : diagonals.atMost(k);
        return kept.select(x, x.scalar(0));
    }

    static Term eye(Call call) {
        Term x = Axes.ofRank(call.input(0), 2, "the input");
        Term k = call.trace()
                .longs(call.attributes().has("k") ? call.attributes().longValue("k") : 0);
        return diagonals(x).equalTo(k).cast(call.attributes().elementType("dtype", x.elementType()));
    }

    /** How far each element lies above the main diagonal. */
    private static Term diagonals(Term x) {
        return Axes.positions(x, -1).sub(Axes.positions(x, -2));
    }
}
