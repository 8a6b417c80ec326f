package dev.tensite.core.rewrite;

import dev.tensite.TensorType;
import dev.tensite.core.trace.Term;
import dev.tensite.core.trace.Trace;
import dev.tensite.core.trace.WeightScope;
import dev.tensite.program.Constant;
import dev.tensite.program.Loop;
import dev.tensite.program.Node;
import dev.tensite.program.Operation;
import dev.tensite.program.Program;
import dev.tensite.program.Value;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs a pass by tracing the program again with some nodes replaced, so that rules get folding for free. */
final class Rebuild {
    private final Trace trace;
    private final @Nullable Term[] terms;

    private Rebuild(Trace trace, Program source) {
        this.trace = trace;
        this.terms = new Term[source.values().size()];
    }

    /** Applies a pass to a program and to the bodies of its loops. */
    static Program apply(Program source, BiConsumer<Program, Edits> pass) {
        Edits edits = new Edits(source);
        pass.accept(source, edits);
        if (edits.isEmpty() && source.nodes().stream().noneMatch(node -> node.operation() instanceof Loop)) {
            return source;
        }
        List<TensorType> types = source.inputs().stream().map(Value::type).toList();
        return Trace.program(
                        scopeOf(source),
                        types,
                        (trace, inputs) -> new Rebuild(trace, source).emit(source, inputs, edits, pass))
                .keyedAs(source);
    }

    /** Derived weights go to their operands' scope; this one serves only when those differ. */
    static WeightScope scopeOf(Program program) {
        for (Value value : program.values()) {
            if (value.constant().flatMap(Constant::scope).orElse(null) instanceof WeightScope scope) {
                return scope;
            }
        }
        return new WeightScope("no weights");
    }

    private List<Term> emit(Program source, List<Term> inputs, Edits edits, BiConsumer<Program, Edits> pass) {
        define(source.inputs(), inputs);
        for (Node node : source.nodes()) {
            trace.label(node.label());
            Function<Rebuild, Term> replacement = edits.of(node);
            if (replacement != null) {
                terms[node.output().id()] = replacement.apply(this);
            } else if (node.operation() instanceof Loop loop) {
                Program body = apply(loop.body(), pass);
                Loop rebuilt = new Loop(loop.trips(), loop.carried(), loop.sliced(), loop.reverse(), body);
                define(node.outputs(), trace.applyLoop(rebuilt, of(node.inputs())));
            } else {
                terms[node.output().id()] = trace.copy(node, of(node.inputs()));
            }
        }
        return of(source.outputs());
    }

    private void define(List<Value> values, List<Term> results) {
        for (int i = 0; i < values.size(); i++) {
            terms[values.get(i).id()] = results.get(i);
        }
    }

    void label(String place) {
        trace.label(place);
    }

    Term apply(Operation operation, List<Value> operands) {
        return trace.apply(operation, of(operands));
    }

    /** What a value of the source has become. */
    Term of(Value value) {
        Term term = terms[value.id()];
        if (term == null) {
            term = trace.constant(value.constant().orElseThrow());
            terms[value.id()] = term;
        }
        return term;
    }

    List<Term> of(List<Value> values) {
        Term[] found = new Term[values.size()];
        for (int i = 0; i < found.length; i++) {
            found[i] = of(values.get(i));
        }
        return List.of(found);
    }
}
