package dev.tensite.formats.onnx.graph;

import dev.tensite.core.trace.Term;
import java.util.List;

/** Says what one node means, by making its outputs from its inputs and attributes. */
@FunctionalInterface
public interface Rule {
    /** The outputs in order. Those after the last one that the model uses may be left out. */
    List<Datum> apply(Call call);

    /** The rule of an operator that gives one tensor. */
    @FunctionalInterface
    interface Single {
        Term apply(Call call);
    }

    /** The rule of an operator that gives several tensors. */
    @FunctionalInterface
    interface Several {
        /** The outputs in order. Those after the last one that the model uses may be left out. */
        List<Term> apply(Call call);
    }
}
