package dev.tensite.formats.onnx.spatial;

import dev.tensite.core.graph.Shapes;
import dev.tensite.core.trace.Term;
import dev.tensite.formats.onnx.graph.Call;
import dev.tensite.formats.onnx.indexing.Axes;
import dev.tensite.program.Conv;
import dev.tensite.program.Ints;
import dev.tensite.program.Window;
import java.util.List;
import java.util.Optional;

/** The convolutions that are the primitive itself. */
final class Convolutions {
    private enum Activation {
        NONE,
        SILU,
        SWISH
    }

    private Convolutions() {}

    static Term conv(Call call) {
        Term x = call.input(0);
        Term weights = call.input(1);
        Window window = Sliding.ofWeights(call.attributes(), x, weights);
        Conv conv = new Conv(window, call.attributes().integer("group", 1));
        return biased(call.trace().apply(conv, x, weights), call.optional(2));
    }

    /** A depthwise convolution over time that starts from, and hands on, the last inputs before it. */
    static List<Term> causalWithState(Call call) {
        Term x = Axes.ofRank(call.input(0), 3, "the input");
        Term weights = Axes.ofRank(call.input(1), 3, "the weight tensor");
        int kept = Shapes.extent(weights.extent(2) - 1L);
        int[] stateShape = {x.extent(0), x.extent(1), kept};
        Term past = call.optional(3).orElseGet(() -> Axes.zeros(x, stateShape));
        Term history = call.trace().concat(2, List.of(Axes.ofShape(past, "past_state", stateShape), x));
        Window window = new Window(Ints.of(kept + 1), Ints.of(1), Ints.of(1), Ints.of(0), Ints.of(0));
        Term y = biased(call.trace().apply(new Conv(window, x.extent(1)), history, weights), call.optional(2));
        boolean plain = call.attributes().choice("activation", Activation.NONE) == Activation.NONE;
        return List.of(plain ? y : y.mul(y.sigmoid()), history.slice(2, x.extent(2), history.extent(2)));
    }

    static Term biased(Term y, Optional<Term> bias) {
        return bias.map(values -> y.add(Axes.perChannel(values, y))).orElse(y);
    }
}
