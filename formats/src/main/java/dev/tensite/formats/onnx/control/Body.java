package dev.tensite.formats.onnx.control;

import dev.tensite.ElementType;
import dev.tensite.InvalidModelException;
import dev.tensite.Port;
import dev.tensite.Tensor;
import dev.tensite.core.trace.Term;
import dev.tensite.formats.onnx.graph.Datum;
import dev.tensite.formats.onnx.graph.Subgraph;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** How a repeated graph takes its inputs and gives its outputs. */
enum Body {
    /** Takes the trip's number, a condition and the carried values; gives a condition, those values and more. */
    LOOP,
    /** Takes the carried values and one slice of each scanned tensor; gives the carried values and more. */
    SCAN;

    /** What one trip gives: whether another may follow, its carried values, and the tensors to stack. */
    record Trip(Term proceeds, List<Datum> carried, List<Term> stacked) {
        /** All but the condition. */
        List<Term> tensors() {
            return Stream.concat(carried.stream().map(Datum::asTensor), stacked.stream())
                    .toList();
        }
    }

    Trip trip(Subgraph graph, Term number, List<Datum> carried, List<Term> slices) {
        Term proceeds = graph.trace().constant(Tensor.scalar(true));
        List<Datum> arguments = new ArrayList<>();
        if (this == LOOP && graph.inputs().size() >= 2) {
            arguments.add(asDeclared(number, graph.inputs().get(0)));
            arguments.add(asDeclared(proceeds, graph.inputs().get(1)));
        }
        arguments.addAll(carried);
        arguments.addAll(Datum.ofEach(slices));
        int stackedCount = stackedPorts(graph, carried.size()).size();
        List<Datum> results = graph.apply(arguments);
        int firstStacked = results.size() - stackedCount;
        return new Trip(
                this == LOOP ? results.getFirst().asTensor().reshape().cast(ElementType.BOOL) : proceeds,
                results.subList(firstStacked - carried.size(), firstStacked),
                results.subList(firstStacked, results.size()).stream()
                        .map(Datum::asTensor)
                        .toList());
    }

    List<Port> stackedPorts(Subgraph graph, int carried) {
        int first = carried + (this == LOOP ? 1 : 0);
        if (graph.outputs().size() < first) {
            throw new InvalidModelException("its body has " + graph.outputs().size() + " outputs but needs " + first);
        }
        return graph.outputs().subList(first, graph.outputs().size());
    }

    /** Some exporters declare these two scalars as vectors, and the body then relies on that. */
    private static Datum asDeclared(Term scalar, Port port) {
        return Datum.of(port.dimensions().map(List::size).orElse(0) == 1 ? scalar.reshape(1) : scalar);
    }
}
