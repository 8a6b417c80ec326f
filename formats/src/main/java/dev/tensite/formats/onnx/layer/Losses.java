package dev.tensite.formats.onnx.layer;

import dev.tensite.ElementType;
import dev.tensite.core.graph.Shapes;
import dev.tensite.core.trace.Term;
import dev.tensite.formats.onnx.graph.Call;
import dev.tensite.formats.onnx.indexing.Addressing;
import dev.tensite.formats.onnx.indexing.Axes;
import dev.tensite.program.Fold;
import java.util.List;

/** The classification losses, over scores {@code [batch, classes, ...]} and one label for each sample. */
final class Losses {
    private enum Reduction {
        NONE,
        SUM,
        MEAN
    }

    private Losses() {}

    static Term negativeLogLikelihood(Call call) {
        return loss(call, call.input(0));
    }

    static List<Term> crossEntropy(Call call) {
        Term shifted = call.input(0).sub(call.input(0).reduce(Fold.MAX, 1));
        Term logs = shifted.sub(shifted.exp().reduce(Fold.SUM, 1).log());
        return List.of(loss(call, logs), logs);
    }

    private static Term loss(Call call, Term logs) {
        Axes.ofRankAtLeast(logs, 2, "the input");
        Term labels = Axes.ofShape(call.input(1), "the label tensor", Shapes.splice(logs.shape(), 1, 2))
                .cast(ElementType.INT64);
        Term ignored = call.attributes().has("ignore_index")
                ? labels.equalTo(call.trace().longs(call.attributes().longValue("ignore_index")))
                : call.trace().scalar(ElementType.BOOL, 0).broadcastTo(labels.shape());
        Term classes = ignored.select(labels.scalar(0), labels);
        Term weights = call.optional(2)
                .map(given ->
                        Axes.ofShape(given, "the weight tensor", logs.extent(1)).gather(0, classes))
                .orElseGet(() -> logs.scalar(1));
        Term zero = logs.scalar(0);
        Term picked = Addressing.take(logs, 1, classes.unsqueeze(1)).squeeze(1);
        Term losses = ignored.select(zero, picked.neg().mul(weights));
        return switch (call.attributes().choice("reduction", Reduction.MEAN)) {
            case NONE -> losses;
            case SUM -> total(losses);
            case MEAN -> total(losses).div(total(ignored.select(zero, weights)));
        };
    }

    private static Term total(Term x) {
        return x.reshape(x.size()).reduce(Fold.SUM, 0).reshape();
    }
}
