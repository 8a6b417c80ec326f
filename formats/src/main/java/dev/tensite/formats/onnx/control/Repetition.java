package dev.tensite.formats.onnx.control;

import dev.tensite.BadRequestException;
import dev.tensite.ElementType;
import dev.tensite.LimitExceededException;
import dev.tensite.Port;
import dev.tensite.Tensor;
import dev.tensite.TensorType;
import dev.tensite.core.graph.Shapes;
import dev.tensite.core.trace.Term;
import dev.tensite.core.trace.Trace;
import dev.tensite.formats.onnx.file.ModelLimits;
import dev.tensite.formats.onnx.graph.Datum;
import dev.tensite.formats.onnx.graph.Subgraph;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Lowers one Loop or Scan in the best form that fits it: the loop primitive if the count is known and every trip has
 * the same shapes, otherwise a loop on the host, or trip by trip into the trace if sequences are involved.
 */
record Repetition(Subgraph graph, Body body, List<Datum> carried, List<Term> sliced) {
    /** Gives the last carried values and then the stacked ones, after at most so many trips. */
    List<Datum> run(long trips) {
        if (trips == 0) {
            return withoutTrips();
        }
        Optional<List<Term>> counted = trips <= ModelLimits.LOOP_TRIPS ? counted((int) trips) : Optional.empty();
        if (counted.isPresent()) {
            return Datum.ofEach(counted.get());
        }
        if (areTensors(carried) && areTensors(graph.captured())) {
            return Datum.ofEach(HostLoop.run(this, trips));
        }
        return unrolled(trips);
    }

    List<Term> carriedTensors() {
        return carried.stream().map(Datum::asTensor).toList();
    }

    static LimitExceededException tooLong(int limit) {
        return new LimitExceededException("the loop has not ended after the limit of " + limit + " trips");
    }

    private static boolean areTensors(List<Datum> data) {
        return data.stream().allMatch(Datum.Single.class::isInstance);
    }

    private Optional<List<Term>> counted(int trips) {
        if (!areTensors(carried)) {
            return Optional.empty();
        }
        Trace trace = graph.trace();
        List<Term> numbered = new ArrayList<>(sliced);
        numbered.add(trace.iota(trips));
        AtomicBoolean endsEarly = new AtomicBoolean();
        Optional<List<Term>> results = trace.loop(trips, carriedTensors(), numbered, false, (state, slices) -> {
            Body.Trip trip = body.trip(graph, slices.getLast(), Datum.ofEach(state), slices.subList(0, sliced.size()));
            // Reading a condition that differs by trip makes the trace give up on the primitive.
            endsEarly.set(trips > 1 && !holds(trip.proceeds()));
            return trip.tensors();
        });
        return endsEarly.get() ? Optional.empty() : results;
    }

    private boolean holds(Term condition) {
        return graph.trace().read(condition).toBooleanArray()[0];
    }

    private List<Datum> unrolled(long trips) {
        Trace trace = graph.trace();
        List<Body.Trip> done = new ArrayList<>();
        List<Datum> state = carried;
        do {
            if (done.size() == ModelLimits.UNROLLED_TRIPS) {
                throw tooLong(ModelLimits.UNROLLED_TRIPS);
            }
            Term number = trace.constant(Tensor.scalar((long) done.size()));
            done.add(body.trip(
                    graph,
                    number,
                    state,
                    sliced.stream().map(term -> term.gather(0, number)).toList()));
            state = done.getLast().carried();
        } while (done.size() < trips && holds(done.getLast().proceeds()));
        List<Datum> results = new ArrayList<>(state);
        for (int i = 0; i < done.getFirst().stacked().size(); i++) {
            int output = i;
            List<Term> layers =
                    done.stream().map(trip -> trip.stacked().get(output)).toList();
            results.add(Datum.of(Sequences.stack(trace, 0, layers)));
        }
        return results;
    }

    /** The stacked outputs are empty. Their other extents come from tracing the body, or else from its signature. */
    private List<Datum> withoutTrips() {
        List<Port> ports = body.stackedPorts(graph, carried.size());
        List<Datum> results = new ArrayList<>(carried);
        Optional<List<Term>> traced = ports.isEmpty() ? Optional.empty() : tracedWithoutTrips();
        for (Port port : ports) {
            TensorType type =
                    traced.map(terms -> terms.get(results.size()).type()).orElseGet(() -> emptyStack(port));
            results.add(Datum.of(graph.trace().constant(Tensor.zeros(type))));
        }
        return results;
    }

    private Optional<List<Term>> tracedWithoutTrips() {
        try {
            return counted(0);
        } catch (BadRequestException e) {
            // A body that never runs need not fit its inputs.
            return Optional.empty();
        }
    }

    private static TensorType emptyStack(Port port) {
        int[] extents = port.dimensions().orElse(List.of()).stream()
                .mapToInt(dimension -> dimension.extent().orElse(0))
                .toArray();
        return TensorType.of(port.elementType().orElse(ElementType.FLOAT32), Shapes.splice(extents, 0, 0, 0));
    }
}
