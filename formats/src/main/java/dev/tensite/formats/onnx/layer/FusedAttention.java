package dev.tensite.formats.onnx.layer;

import dev.tensite.BadRequestException;
import dev.tensite.UnsupportedException;
import dev.tensite.core.composite.Softmax;
import dev.tensite.core.graph.Shapes;
import dev.tensite.core.trace.Term;
import dev.tensite.formats.onnx.graph.Attributes;
import dev.tensite.formats.onnx.graph.Call;
import dev.tensite.formats.onnx.indexing.Axes;
import dev.tensite.formats.onnx.quantised.IntegerProducts;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** The two attention operators that ONNX Runtime's optimiser writes into transformer models. */
final class FusedAttention {
    private static final float MASK_PENALTY = -10_000;

    private FusedAttention() {}

    /** Self-attention together with the projection to queries, keys and values. */
    static List<Term> projecting(Call call) {
        return projected(call, call.input(0).matmul(call.input(1)));
    }

    /** The same with an 8-bit input and weights, whose scales and zero points stand among the other inputs. */
    static List<Term> quantised(Call call) {
        Term product = IntegerProducts.scaled(call.with(call.pick(0, 1, 3, 4, 6, 7)));
        return projected(call.with(call.pick(0, 1, 2, 5, 8)), product);
    }

    private static List<Term> projected(Call call, Term product) {
        Attributes attributes = call.attributes();
        refuse(attributes.flag("do_rotary", false), "do_rotary");
        refuse(
                attributes.flag("past_present_share_buffer", false) || call.has(6),
                "a buffer shared by past and present");
        Term weights = Axes.ofRank(call.input(1), 2, "the weight tensor");
        int[] widths = attributes.integers("qkv_hidden_sizes", 3, weights.extent(1) / 3);
        if (Arrays.stream(widths).asLongStream().sum() != weights.extent(1)) {
            throw new BadRequestException(weights + " does not divide into widths " + Shapes.text(widths));
        }
        List<Term> parts = cut(call.optional(2).map(product::add).orElse(product), widths).stream()
                .map(part -> Heads.unpack(part, attributes.integer("num_heads"), "the projection"))
                .toList();
        Optional<Term> past = call.optional(4).map(cache -> Axes.ofRank(cache, 5, "past"));
        Term keys = Heads.after(past.map(cache -> Axes.at(cache, 0, 0)), parts.get(1));
        Term values = Heads.after(past.map(cache -> Axes.at(cache, 0, 1)), parts.get(2));
        Term y = attend(
                call,
                List.of(parts.getFirst(), keys, values),
                call.optional(3),
                keys.extent(2) - parts.get(1).extent(2));
        return call.wants(1) ? List.of(y, Axes.stack(0, List.of(keys, values))) : List.of(y);
    }

    static List<Term> multiHead(Call call) {
        refuse(call.has(8) || call.has(9), "a buffer shared by past and present");
        refuse(call.wants(3), "the output qk");
        List<Term> parts = unpacked(call);
        if (call.has(3)) {
            int[] widths = parts.stream()
                    .mapToInt(part -> part.extent(1) * part.extent(3))
                    .toArray();
            List<Term> biases = cut(
                    Axes.ofShape(
                            call.input(3), "the bias", Arrays.stream(widths).sum()),
                    widths);
            // Keys and values that come with heads first are a cache, and have had their bias.
            int biased = call.has(1) && call.input(1).rank() == 4 ? 1 : 3;
            for (int i = 0; i < biased; i++) {
                Term part = parts.get(i);
                parts.set(i, part.add(biases.get(i).reshape(part.extent(1), 1, part.extent(3))));
            }
        }
        Term keys = Heads.after(call.optional(6), parts.get(1));
        Term values = Heads.after(call.optional(7), parts.get(2));
        Term y = attend(
                call,
                List.of(parts.getFirst(), keys, values),
                call.optional(4),
                keys.extent(2) - parts.get(1).extent(2));
        return List.of(y, keys, values);
    }

    /** Queries, keys and values, from separate inputs or from one of rank 5 that holds several. */
    private static List<Term> unpacked(Call call) {
        List<Term> parts = new ArrayList<>();
        for (int input = 0; parts.size() < 3; input++) {
            Term x = call.input(input);
            if (x.rank() == 5 && x.extent(3) == 3 - input) {
                for (int part = 0; part < x.extent(3); part++) {
                    parts.add(Axes.at(x, 3, part).transpose(0, 2, 1, 3));
                }
            } else {
                parts.add(
                        x.rank() == 4 && input > 0
                                ? x
                                : Heads.unpack(x, call.attributes().integer("num_heads"), "input " + input));
            }
        }
        return parts;
    }

    private static Term attend(Call call, List<Term> parts, Optional<Term> padding, int past) {
        Attributes attributes = call.attributes();
        Term queries = parts.getFirst();
        Term scores = queries.matmul(parts.get(1).transpose(0, 1, 3, 2)).mul(Heads.scale(attributes, queries));
        List<Term> masks = new ArrayList<>();
        double penalty = attributes.real("mask_filter_value", MASK_PENALTY);
        padding.ifPresent(mask -> masks.add(Heads.penalty(allowed(mask, scores), scores, penalty)));
        call.optional(5).ifPresent(masks::add);
        if (attributes.flag("unidirectional", false) && queries.extent(2) > 1) {
            masks.add(Heads.penalty(Heads.causal(scores, past), scores, -Float.MAX_VALUE));
        }
        return Heads.pack(Softmax.of(Heads.masked(scores, masks), -1).matmul(parts.get(2)));
    }

    /** Reads each sample's end, or its end and start, or a flag for each key, or one for each query and key. */
    private static Term allowed(Term mask, Term scores) {
        int batch = scores.extent(0);
        int keys = scores.extent(3);
        if (mask.rank() == 2 || mask.rank() == 3) {
            Term flags = mask.scalar(0).lessThan(mask).unsqueeze(1);
            return mask.rank() == 2 ? flags.unsqueeze(1) : flags;
        }
        refuse(mask.rank() != 1 || (mask.size() != batch && mask.size() != 2 * batch), "a mask of " + mask);
        Term beforeEnd = Heads.before(mask.slice(0, 0, batch), keys);
        return mask.size() == batch
                ? beforeEnd
                : beforeEnd.and(
                        Heads.before(mask.slice(0, batch, 2 * batch), keys).not());
    }

    private static List<Term> cut(Term x, int[] widths) {
        List<Term> parts = new ArrayList<>();
        int start = 0;
        for (int width : widths) {
            parts.add(x.slice(-1, start, start + width));
            start += width;
        }
        return parts;
    }

    private static void refuse(boolean asked, String feature) {
        if (asked) {
            throw new UnsupportedException(feature + " is not supported; export the model without fused attention");
        }
    }
}
