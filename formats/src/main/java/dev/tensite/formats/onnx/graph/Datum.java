package dev.tensite.formats.onnx.graph;

import dev.tensite.InvalidModelException;
import dev.tensite.core.trace.Term;
import java.util.ArrayList;
import java.util.List;

/** What a name in a graph stands for during a trace. An optional that holds something is that thing itself. */
public sealed interface Datum {
    record Single(Term term) implements Datum {}

    /** A sequence exists only while tracing: programs see its elements one by one. */
    record Sequence(List<Term> elements) implements Datum {}

    /** An omitted input or an empty optional. */
    record Nothing() implements Datum {}

    static Datum of(Term term) {
        return new Single(term);
    }

    static List<Datum> ofEach(List<Term> terms) {
        List<Datum> data = new ArrayList<>(terms.size());
        for (Term term : terms) {
            data.add(new Single(term));
        }
        return data;
    }

    default Term asTensor() {
        if (this instanceof Single(Term term)) {
            return term;
        }
        throw new InvalidModelException(
                "a tensor is needed where there is " + (this instanceof Sequence ? "a sequence" : "no value"));
    }

    default List<Term> asSequence() {
        if (this instanceof Sequence(List<Term> elements)) {
            return elements;
        }
        throw new InvalidModelException(
                "a sequence is needed where there is " + (this instanceof Single ? "a tensor" : "no value"));
    }
}
