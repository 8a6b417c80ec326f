package dev.tensite.core.trace;

import dev.tensite.BadRequestException;
import dev.tensite.TensorType;
import dev.tensite.core.graph.Cut;
import dev.tensite.core.graph.Graph;
import dev.tensite.core.graph.Shapes;
import dev.tensite.core.graph.Symbol;
import dev.tensite.program.Loop;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Traces the body of a counted loop and cuts out what varies by trip; the rest stays outside. */
final class LoopTracing {
    /** Unwinds a body that wants a value which differs from trip to trip. */
    private static final class VariesByTrip extends RuntimeException {
        private static final long serialVersionUID = 1L;

        final int depth;

        VariesByTrip(int depth) {
            super(null, null, false, false);
            this.depth = depth;
        }
    }

    private final Trace trace;
    private final int depth;
    private final List<Term> parameters = new ArrayList<>();

    LoopTracing(Trace trace, int depth) {
        this.trace = trace;
        this.depth = depth;
    }

    static void requireInvariant(List<Term> terms) {
        int depth = 0;
        for (Term term : terms) {
            depth = Math.max(depth, term.symbol().loopDepth());
        }
        if (depth > 0) {
            throw new VariesByTrip(depth);
        }
    }

    Optional<List<Term>> trace(int trips, List<Term> carried, List<Term> sliced, boolean reverse, LoopBody body) {
        String place = trace.label();
        List<Term> state = carried.stream().map(term -> parameter(term.type())).toList();
        List<Term> slices =
                sliced.stream().map(term -> parameter(sliceOf(term, trips))).toList();
        List<Term> outputs;
        try {
            outputs = body.trip(state, slices);
        } catch (VariesByTrip e) {
            if (e.depth < depth) {
                throw e;
            }
            return Optional.empty();
        }
        for (int i = 0; i < carried.size(); i++) {
            if (!outputs.get(i).type().equals(carried.get(i).type())) {
                return Optional.empty();
            }
        }

        Cut cut = Cut.of(Trace.symbolsOf(outputs), symbol -> symbol.loopDepth() < depth);
        List<Symbol> inputs = new ArrayList<>(Trace.symbolsOf(parameters));
        List<Term> operands = new ArrayList<>(carried);
        operands.addAll(sliced);
        for (Symbol symbol : cut.frontier()) {
            if (symbol.loopDepth() < depth) {
                inputs.add(symbol);
                // How an invariant was made is already part of the body's fingerprint.
                operands.add(new Term(trace, symbol, Structure.leaf("invariant", symbol.type())));
            }
        }
        Graph program = Graph.of(inputs, cut, Trace.fingerprint(outputs));
        trace.label(place);
        return Optional.of(trace.applyLoop(new Loop(trips, carried.size(), sliced.size(), reverse, program), operands));
    }

    private Term parameter(TensorType type) {
        long structure = Structure.mix(Structure.mix(Structure.leaf("parameter", type), depth), parameters.size());
        parameters.add(trace.leaf(type, depth, structure));
        return parameters.getLast();
    }

    private static TensorType sliceOf(Term term, int trips) {
        if (term.rank() == 0 || term.extent(0) != trips) {
            throw new BadRequestException("a loop of " + trips + " trips cannot slice " + term.type());
        }
        return TensorType.of(term.elementType(), Shapes.splice(term.shape(), 0, 1));
    }
}
