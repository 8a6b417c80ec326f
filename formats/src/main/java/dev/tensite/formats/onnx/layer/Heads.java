package dev.tensite.formats.onnx.layer;

import dev.tensite.ElementType;
import dev.tensite.core.trace.Term;
import dev.tensite.core.trace.Trace;
import dev.tensite.formats.onnx.graph.Attributes;
import dev.tensite.formats.onnx.indexing.Axes;
import java.util.List;
import java.util.Optional;

/** The steps that the attention operators share. Their operands are {@code [batch, heads, steps, features]}. */
final class Heads {
    private Heads() {}

    /** Unpacks {@code [batch, steps, heads * features]}. */
    static Term unpack(Term x, int heads, String role) {
        return Axes.split(Axes.ofRank(x, 3, role), 2, heads).transpose(0, 2, 1, 3);
    }

    static Term pack(Term x) {
        return Axes.merge(x.transpose(0, 2, 1, 3), 2, 4);
    }

    /** Appends new steps to those of a cache. */
    static Term after(Optional<Term> past, Term current) {
        return past.map(cache -> current.trace().concat(2, List.of(cache, current)))
                .orElse(current);
    }

    /** The attribute {@code scale}, where 0 stands for the default. */
    static double scale(Attributes attributes, Term queries) {
        float scale = attributes.real("scale", 0);
        return scale == 0 ? 1 / Math.sqrt(queries.extent(-1)) : scale;
    }

    /** Whether each query may see each key, if the first query sees those of the past and one more. */
    static Term causal(Term scores, int past) {
        Trace trace = scores.trace();
        return trace.iota(scores.extent(-1))
                .atMost(trace.iota(scores.extent(-2)).add(past).unsqueeze(1));
    }

    /** Whether each key lies before an end that each sample has for itself, as {@code [batch, 1, 1, keys]}. */
    static Term before(Term ends, int keys) {
        return ends.trace().iota(keys).lessThan(Axes.along(ends.cast(ElementType.INT64), 0, 4));
    }

    /** Turns a bool mask into what is added to the scores. */
    static Term penalty(Term allowed, Term scores, double amount) {
        return allowed.select(scores.scalar(0), scores.scalar(amount));
    }

    /** Sums the masks first, so that the scores see one addition, which a rewrite can fuse. */
    static Term masked(Term scores, List<Term> masks) {
        return masks.stream()
                .reduce(Term::add)
                .map(mask -> scores.add(Axes.fitting(mask, "the mask", scores)))
                .orElse(scores);
    }
}
