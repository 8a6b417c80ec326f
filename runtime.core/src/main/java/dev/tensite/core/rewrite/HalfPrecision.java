package dev.tensite.core.rewrite;

import dev.tensite.ElementType;
import dev.tensite.TensorType;
import dev.tensite.core.trace.Term;
import dev.tensite.core.trace.Trace;
import dev.tensite.program.Elementwise;
import dev.tensite.program.Loop;
import dev.tensite.program.Node;
import dev.tensite.program.Operation;
import dev.tensite.program.Program;
import dev.tensite.program.Value;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;

/** Halves the memory that a program needs by keeping its float32 values, weights included, as float16. */
public final class HalfPrecision {
    private static final double LARGEST_HALF = 65_504;

    private final Trace trace;
    private final IdentityHashMap<Value, Term> terms = new IdentityHashMap<>();

    private HalfPrecision(Trace trace) {
        this.trace = trace;
    }

    /**
     * Returns a program with the same input and output types, and a fingerprint of its own. Loops and operations that
     * depend on a float's bits stay as they are.
     */
    public static Program of(Program source) {
        Program primitives = Lowering.lower(source, Operation.PRIMITIVES);
        List<TensorType> types = source.inputs().stream().map(Value::type).toList();
        return Trace.program(
                Rebuild.scopeOf(source), types, (trace, inputs) -> new HalfPrecision(trace).emit(primitives, inputs));
    }

    private List<Term> emit(Program source, List<Term> inputs) {
        define(source.inputs(), inputs);
        for (Node node : source.nodes()) {
            trace.label(node.label());
            define(
                    node.outputs(),
                    switch (node.operation()) {
                        case Loop loop -> trace.applyLoop(loop, whole(node.inputs()));
                        case Elementwise.Bitcast bitcast -> List.of(trace.apply(bitcast, whole(node.inputs())));
                        case Operation operation ->
                            List.of(trace.apply(
                                    operation,
                                    node.inputs().stream().map(this::halved).toList()));
                    });
        }
        return whole(source.outputs());
    }

    private void define(List<Value> values, List<Term> results) {
        for (int i = 0; i < values.size(); i++) {
            terms.put(values.get(i), results.get(i));
        }
    }

    private Term termOf(Value value) {
        return terms.computeIfAbsent(value, _ -> trace.constant(value.constant().orElseThrow()));
    }

    private Term halved(Value value) {
        Term term = termOf(value);
        if (term.elementType() != ElementType.FLOAT32) {
            return term;
        }
        // Attention masks multiply by a huge scalar, and zero times infinity would be NaN.
        Optional<Double> huge = term.constant()
                .filter(_ -> term.size() == 1)
                .map(constant -> (double) constant.tensor().toFloatArray()[0])
                .filter(number -> Double.isFinite(number) && Math.abs(number) > LARGEST_HALF);
        return huge.map(number -> trace.scalar(ElementType.FLOAT16, Math.copySign(LARGEST_HALF, number))
                        .reshape(term.shape()))
                .orElseGet(() -> term.cast(ElementType.FLOAT16));
    }

    private List<Term> whole(List<Value> values) {
        return values.stream()
                .map(value -> termOf(value).cast(value.type().elementType()))
                .toList();
    }
}
