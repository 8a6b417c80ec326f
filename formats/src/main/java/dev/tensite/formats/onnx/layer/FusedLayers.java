package dev.tensite.formats.onnx.layer;

import dev.tensite.ElementType;
import dev.tensite.core.composite.Gelu;
import dev.tensite.core.graph.Shapes;
import dev.tensite.core.trace.Term;
import dev.tensite.formats.onnx.graph.Call;
import dev.tensite.formats.onnx.indexing.Axes;
import dev.tensite.program.Fold;
import java.util.List;
import java.util.Optional;

/** The sums, normalisations and activations that ONNX Runtime's optimiser writes as one operator. */
final class FusedLayers {
    private static final float EPSILON = 1e-12f;

    private FusedLayers() {}

    /** The simplified form does not centre, and has no beta among its inputs. */
    static List<Term> skipNorm(Call call, boolean centred) {
        Term x = Axes.ofRankAtLeast(call.input(0), 1, "the input");
        // The bias goes first, where a rewrite can join it to the product that made the input.
        Term biased = call.optional(centred ? 4 : 3)
                .map(bias -> x.widened().add(bias.widened()))
                .orElse(x.widened());
        Term sum = biased.add(Axes.fitting(call.input(1), "skip", x).widened());
        int axis = x.rank() - 1;
        Optional<Term> beta = centred ? call.optional(3) : Optional.empty();
        Term y = Normalisations.rows(sum, axis, call.input(2), beta, epsilon(call), centred);
        Term mean = centred ? sum.mean(axis) : Axes.zeros(sum, Shapes.splice(x.shape(), axis, axis + 1, 1));
        return List.of(
                y.cast(x.elementType()),
                mean.cast(ElementType.FLOAT32),
                Normalisations.inverseRoot(sum.sub(mean), axis, epsilon(call)).cast(ElementType.FLOAT32),
                sum.cast(x.elementType()));
    }

    static List<Term> embedNorm(Call call) {
        Term tokens = Axes.ofRank(call.input(0), 2, "input_ids");
        Term positions = call.optional(8).orElseGet(() -> call.trace().iota(tokens.extent(1)));
        Term sum = embedded(call.input(2), tokens).add(embedded(call.input(3), positions));
        if (call.has(1)) {
            sum = sum.add(embedded(call.input(4), call.input(1)));
        }
        Term y = Normalisations.rows(sum, 2, call.input(5), call.optional(6), epsilon(call), true);
        Term lengths = call.optional(7)
                .map(mask -> mask.equalTo(mask.scalar(1))
                        .cast(ElementType.INT32)
                        .reduce(Fold.SUM, 1)
                        .squeeze(1))
                .orElseGet(() -> call.trace().scalar(ElementType.INT32, 0).broadcastTo(tokens.extent(0)));
        ElementType type = call.input(2).elementType();
        return List.of(y.cast(type), lengths, sum.cast(type));
    }

    static Term gelu(Call call, boolean approximate) {
        Term x = call.input(0);
        return Gelu.of(call.optional(1).map(x::add).orElse(x), approximate);
    }

    private static Term embedded(Term table, Term ids) {
        return Axes.ofRank(table, 2, "an embedding")
                .gather(0, Axes.within(ids, table.extent(0)))
                .widened();
    }

    private static double epsilon(Call call) {
        return call.attributes().real("epsilon", EPSILON);
    }
}
