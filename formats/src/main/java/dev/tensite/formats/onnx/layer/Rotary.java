package dev.tensite.formats.onnx.layer;

import dev.tensite.BadRequestException;
import dev.tensite.core.trace.Term;
import dev.tensite.formats.onnx.graph.Call;
import dev.tensite.formats.onnx.indexing.Axes;
import java.util.List;

/** Rotary position embedding: turns pairs of features by angles that depend on the position. */
final class Rotary {
    private Rotary() {}

    static Term apply(Call call) {
        Term given = call.input(0);
        boolean packed = given.rank() == 3;
        Term x = packed ? Axes.split(given, 2, call.attributes().integer("num_heads")) : Axes.ofRank(given, 4, "X");
        int listed = call.attributes().integer("rotary_embedding_dim", 0);
        int turned = listed == 0 ? x.extent(3) : listed;
        boolean interleaved = call.attributes().flag("interleaved", false);
        Term pairs = Axes.split(x.slice(3, 0, turned), 3, interleaved ? turned / 2 : 2);
        int partner = interleaved ? 4 : 3;
        if (pairs.extent(partner) != 2) {
            throw new BadRequestException(turned + " features do not form pairs");
        }
        Term first = Axes.at(pairs, partner, 0);
        Term second = Axes.at(pairs, partner, 1);
        Term cos = Axes.fitting(angles(call, 1).unsqueeze(packed ? 2 : 1), "cos_cache", first);
        Term sin = Axes.fitting(angles(call, 2).unsqueeze(packed ? 2 : 1), "sin_cache", first);
        List<Term> rotated =
                List.of(first.mul(cos).sub(second.mul(sin)), first.mul(sin).add(second.mul(cos)));
        List<Term> features = List.of(Axes.merge(Axes.stack(partner, rotated), 3, 5), x.slice(3, turned, x.extent(3)));
        return call.trace().concat(3, features).reshape(given.shape());
    }

    /** A cache's entries as {@code [batch, steps, pairs]}. */
    private static Term angles(Call call, int input) {
        Term cache = call.input(input);
        return Axes.ofRank(call.has(3) ? cache.gather(0, call.input(3)) : cache, 3, "a cache, at the positions,");
    }
}
