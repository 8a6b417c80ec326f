package dev.tensite.formats.onnx.layer;

import dev.tensite.ElementType;
import dev.tensite.InvalidModelException;
import dev.tensite.core.composite.Softmax;
import dev.tensite.core.trace.Term;
import dev.tensite.formats.onnx.graph.Attributes;
import dev.tensite.formats.onnx.graph.Call;
import dev.tensite.formats.onnx.indexing.Axes;
import dev.tensite.program.Fold;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** ONNX's Attention. Query heads that share keys get an axis of their own, so that no cache is copied for them. */
final class DotProductAttention {
    private final Call call;
    private final Attributes attributes;
    private final boolean packed;
    private final Term queries;
    private final Term keys;
    private final Term values;

    private DotProductAttention(Call call) {
        this.call = call;
        attributes = call.attributes();
        packed = call.input(0).rank() == 3;
        if (call.has(4) != call.has(5)) {
            throw new InvalidModelException("past_key and past_value must be given together");
        }
        queries = heads(0, "q_num_heads", "Q");
        keys = Heads.after(call.optional(4), heads(1, "kv_num_heads", "K"));
        values = Heads.after(call.optional(5), heads(2, "kv_num_heads", "V"));
        Axes.ofShape(keys, "K", queries.extent(0), values.extent(1), values.extent(2), queries.extent(3));
    }

    static List<Term> apply(Call call) {
        return new DotProductAttention(call).outputs();
    }

    private List<Term> outputs() {
        Term q = queries.widened();
        boolean grouped = queries.extent(1) != keys.extent(1);
        UnaryOperator<Term> shared = x -> (grouped ? x.unsqueeze(2) : x).cast(q.elementType());
        UnaryOperator<Term> byGroup = x -> grouped ? Axes.split(x, 1, x.extent(1) == 1 ? 1 : keys.extent(1)) : x;
        UnaryOperator<Term> byHead = x -> (grouped ? Axes.merge(x, 1, 3) : x).cast(queries.elementType());

        Term scores = byGroup.apply(q)
                .matmul(shared.apply(keys.transpose(0, 1, 3, 2)))
                .mul(attributes.has("scale") ? attributes.real("scale", 1) : Heads.scale(attributes, q));
        float cap = attributes.real("softcap", 0);
        Term capped = cap > 0 ? scores.div(cap).tanh().mul(cap) : scores;
        List<Term> masks = masks(scores).stream()
                .map(DotProductAttention::ofFourAxes)
                .map(byGroup)
                .toList();
        Term masked = Heads.masked(capped, masks);
        boolean doubled = attributes.elementType("softmax_precision", ElementType.FLOAT32) == ElementType.FLOAT64;
        Term weights = Softmax.of(doubled ? masked.cast(ElementType.FLOAT64) : masked, -1)
                .cast(q.elementType());
        Term attended = weights.matmul(shared.apply(values));
        Term y = byHead.apply(call.has(3) || call.has(6) ? zeroWhereBlind(attended, masks) : attended);

        List<Term> stages = List.of(scores, capped, masked, weights);
        int stage = attributes.integer("qk_matmul_output_mode", 0);
        if (stage < 0 || stage >= stages.size()) {
            throw new InvalidModelException("attribute \"qk_matmul_output_mode\" is " + stage + ", not 0 to 3");
        }
        return List.of(packed ? Heads.pack(y) : y, keys, values, byHead.apply(stages.get(stage)));
    }

    /** Padding may see no key at all. Its NaN would reach every other token through the next layer's values. */
    private static Term zeroWhereBlind(Term attended, List<Term> masks) {
        Term best = masks.stream().reduce(Term::add).orElseThrow().reduce(Fold.MAX, -1);
        return best.equalTo(best.scalar(Double.NEGATIVE_INFINITY)).select(attended.scalar(0), attended);
    }

    private List<Term> masks(Term scores) {
        int total = keys.extent(2);
        List<Term> masks = new ArrayList<>();
        if (call.has(3)) {
            Term mask = call.input(3).elementType() == ElementType.BOOL
                    ? forbidding(call.input(3), scores)
                    : call.input(3).cast(scores.elementType());
            // From opset 24 a short mask is padded; before, a last axis of 1 could only broadcast.
            boolean broadcasts = mask.rank() == 0 || (call.opset() < 24 && mask.extent(-1) == 1);
            masks.add(
                    broadcasts
                            ? mask
                            : Axes.pad(mask, -1, 0, Math.max(total - mask.extent(-1), 0), Double.NEGATIVE_INFINITY));
        }
        if (attributes.flag("is_causal", false)) {
            masks.add(
                    forbidding(Heads.causal(scores, call.has(4) ? call.input(4).extent(2) : 0), scores));
        }
        if (call.has(6)) {
            masks.add(forbidding(
                    Heads.before(Axes.ofShape(call.input(6), "nonpad_kv_seqlen", keys.extent(0)), total), scores));
        }
        return masks;
    }

    private Term heads(int input, String attribute, String role) {
        Term x = call.input(input);
        return x.rank() == 3 ? Heads.unpack(x, attributes.integer(attribute), role) : Axes.ofRank(x, 4, role);
    }

    private static Term forbidding(Term allowed, Term scores) {
        return Heads.penalty(allowed, scores, Double.NEGATIVE_INFINITY);
    }

    private static Term ofFourAxes(Term mask) {
        return mask.rank() < 4 ? ofFourAxes(mask.unsqueeze(0)) : Axes.ofRank(mask, 4, "attn_mask");
    }
}
