package dev.tensite.core.model;

import dev.tensite.Tensor;
import dev.tensite.core.trace.ModelFunction;
import dev.tensite.core.trace.Term;
import dev.tensite.core.trace.Trace;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A model as a function of the inputs that a call gives to the outputs that it wants. Equal entries share programs. */
final class Entry implements ModelFunction {
    private final ModelDefinition definition;
    private final Signature signature;
    private final List<String> inputs;
    private final List<String> outputs;
    private final int hash;

    Entry(ModelDefinition definition, Signature signature, List<String> inputs, List<String> outputs) {
        this.definition = definition;
        this.signature = signature;
        this.inputs = inputs;
        this.outputs = outputs;
        this.hash = Objects.hash(inputs, outputs);
    }

    List<String> inputs() {
        return inputs;
    }

    List<String> outputs() {
        return outputs;
    }

    /** Picks this entry's inputs from a call's, or returns null unless the call gives exactly those. */
    @Nullable
    List<Tensor> pick(Map<String, Tensor> given) {
        Tensor[] picked = new Tensor[inputs.size()];
        for (int i = 0; i < picked.length; i++) {
            Tensor tensor = given.get(inputs.get(i));
            if (tensor == null) {
                return null;
            }
            picked[i] = tensor;
        }
        return given.size() == picked.length ? List.of(picked) : null;
    }

    /** Types are checked here rather than on each call: a cached program proves that its input types passed. */
    @Override
    public List<Term> trace(Trace trace, List<Term> terms) {
        return definition.trace(trace, signature.conform(inputs, terms), outputs);
    }

    @Override
    public boolean isPure() {
        return definition.isPure();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Entry entry && inputs.equals(entry.inputs) && outputs.equals(entry.outputs);
    }

    @Override
    public int hashCode() {
        return hash;
    }
}
