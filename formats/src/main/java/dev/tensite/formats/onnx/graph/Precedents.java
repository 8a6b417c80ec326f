package dev.tensite.formats.onnx.graph;

import dev.tensite.core.trace.Term;
import dev.tensite.program.Constant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The shape arithmetic that one trace has done. Exporters spell out the same few sums in every layer, which makes a
 * third of an encoder's nodes, and each would go through the reference interpreter again.
 */
final class Precedents {
    /** Room for a shape. */
    static final int MAX_ELEMENTS = 8;

    private static final int MAX_ENTRIES = 512;

    private final Map<List<Object>, List<Datum>> results = new HashMap<>();

    /** All that a step's result depends on, or null if that is more than types and tiny constants. */
    static @Nullable List<Object> keyOf(Step step, Frame frame) {
        if (step.outputs().size() != 1 || !step.attributes().isPlain()) {
            return null;
        }
        List<Object> key = null;
        for (int i = 0; i < step.inputs().size(); i++) {
            if (!(frame.get(step.inputs().get(i)) instanceof Datum.Single(Term term))) {
                return null;
            }
            Object operand = step.operator().readsTypesAlone() ? term.type() : tinyConstant(term);
            if (operand == null) {
                return null;
            }
            if (key == null) {
                key = new ArrayList<>();
                key.add(step.operator());
                key.add(step.opset());
                key.add(step.attributes());
            }
            key.add(operand);
        }
        return key;
    }

    private static @Nullable Constant tinyConstant(Term term) {
        return term.isFixed() && term.size() <= MAX_ELEMENTS ? term.symbol().constant() : null;
    }

    @Nullable
    List<Datum> find(List<Object> key) {
        return results.get(key);
    }

    void note(List<Object> key, List<Datum> given) {
        if (results.size() < MAX_ENTRIES
                && given.size() == 1
                && given.getFirst() instanceof Datum.Single(Term term)
                && tinyConstant(term) != null) {
            results.put(key, given);
        }
    }
}
