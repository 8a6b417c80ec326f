package dev.tensite.formats.onnx.layer;

import dev.tensite.ElementType;
import dev.tensite.core.trace.Term;
import dev.tensite.formats.onnx.graph.Attributes;
import dev.tensite.formats.onnx.graph.Call;
import dev.tensite.formats.onnx.indexing.Axes;
import java.util.ArrayList;
import java.util.List;

/** Attention through a state of fixed size, a matrix for each head that every step decays, corrects and reads. */
final class LinearAttention {
    private enum Update {
        LINEAR,
        GATED,
        DELTA,
        GATED_DELTA
    }

    private LinearAttention() {}

    static List<Term> apply(Call call) {
        Attributes attributes = call.attributes();
        int heads = attributes.integer("kv_num_heads");
        Update update = attributes.choice("update_rule", Update.GATED_DELTA);
        boolean decays = update == Update.GATED || update == Update.GATED_DELTA;
        boolean corrects = update == Update.DELTA || update == Update.GATED_DELTA;
        Term queries = Axes.split(byStep(call, 0, attributes.integer("q_num_heads")), 2, heads);
        Term keys = byStep(call, 1, heads).unsqueeze(3);
        Term values = byStep(call, 2, heads).unsqueeze(3);
        List<Term> sliced = new ArrayList<>(List.of(queries, keys, values));
        if (decays) {
            sliced.add(byStep(call, 4, heads).exp().unsqueeze(4));
        }
        if (corrects) {
            sliced.add(byStep(call, 5, call.input(5).extent(-1)).unsqueeze(4));
        }
        int[] shape = {keys.extent(1), heads, keys.extent(4), values.extent(4)};
        Term initial = call.optional(3)
                .map(past -> Axes.ofShape(past, "past_state", shape).cast(keys.elementType()))
                .orElseGet(() -> Axes.zeros(keys, shape));

        List<Term> results = Recurrence.over(List.of(initial), sliced, false, (states, step) -> {
            Term key = step.get(1);
            Term state = decays ? states.getFirst().mul(step.get(3)) : states.getFirst();
            Term written = corrects ? step.get(2).sub(key.matmul(state)).mul(step.getLast()) : step.get(2);
            Term next = state.add(key.transpose(0, 1, 3, 2).mul(written));
            return List.of(next, step.getFirst().matmul(next));
        });
        Term output = Axes.merge(results.get(1), 2, 5).transpose(1, 0, 2).mul(Heads.scale(attributes, queries));
        ElementType type = call.input(0).elementType();
        return List.of(
                output.cast(type),
                results.getFirst().cast(call.has(3) ? call.input(3).elementType() : type));
    }

    /** Unpacks an input to {@code [steps, batch, heads, features]}. */
    private static Term byStep(Call call, int input, int heads) {
        return Heads.unpack(call.input(input).widened(), heads, "input " + input)
                .transpose(2, 0, 1, 3);
    }
}
