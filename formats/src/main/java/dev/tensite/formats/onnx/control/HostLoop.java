package dev.tensite.formats.onnx.control;

import dev.tensite.TensiteException;
import dev.tensite.Tensor;
import dev.tensite.core.trace.HostFunction;
import dev.tensite.core.trace.ModelFunction;
import dev.tensite.core.trace.Term;
import dev.tensite.core.trace.Trace;
import dev.tensite.formats.onnx.file.Faults;
import dev.tensite.formats.onnx.file.ModelLimits;
import dev.tensite.formats.onnx.graph.Datum;
import dev.tensite.formats.onnx.graph.Subgraph;
import dev.tensite.program.Constant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/**
 * A loop that runs its body as one call per trip, so that it can test a condition and its state can grow. It outlives
 * the trace that made it and holds none of its terms.
 */
final class HostLoop implements HostFunction {
    private final BiFunction<Trace, List<Term>, Subgraph> graph;
    private final Body body;
    private final String label;
    private final long trips;
    private final int carried;
    private final int sliced;

    /** For each captured value its constant, which keeps folding inside the body, or empty if it is passed in. */
    private final List<Optional<Constant>> captured;

    /** One instance, since the programs of a function are cached by its identity. */
    private final ModelFunction trip = this::traceTrip;

    private HostLoop(Repetition loop, long trips) {
        this.graph = loop.graph().detached();
        this.body = loop.body();
        this.label = loop.graph().trace().label();
        this.trips = trips;
        this.carried = loop.carried().size();
        this.sliced = loop.sliced().size();
        this.captured = loop.graph().captured().stream()
                .map(datum -> datum.asTensor().constant())
                .toList();
    }

    /** Runs at least one trip. */
    static List<Term> run(Repetition loop, long trips) {
        List<Term> arguments = new ArrayList<>(loop.carriedTensors());
        arguments.addAll(loop.sliced());
        loop.graph().captured().stream()
                .map(Datum::asTensor)
                .filter(term -> term.constant().isEmpty())
                .forEach(arguments::add);
        return loop.graph().trace().host(arguments, new HostLoop(loop, trips));
    }

    /** Takes the loop's arguments and then the trip's number; gives the trip's tensors and then its condition. */
    private List<Term> traceTrip(Trace trace, List<Term> inputs) {
        trace.label(label);
        Term number = inputs.getLast();
        Iterator<Term> passed = inputs.listIterator(carried + sliced);
        List<Term> around = new ArrayList<>();
        captured.forEach(constant -> around.add(constant.map(trace::constant).orElseGet(passed::next)));
        List<Term> slices = inputs.subList(carried, carried + sliced).stream()
                .map(term -> term.gather(0, number))
                .toList();
        Body.Trip result =
                body.trip(graph.apply(trace, around), number, Datum.ofEach(inputs.subList(0, carried)), slices);
        List<Term> outputs = new ArrayList<>(result.tensors());
        outputs.add(result.proceeds());
        return outputs;
    }

    @Override
    public List<Tensor> apply(Host host, List<Tensor> arguments) {
        try {
            return repeat(host, arguments);
        } catch (TensiteException e) {
            throw Faults.within(label, e);
        }
    }

    private List<Tensor> repeat(Host host, List<Tensor> arguments) {
        List<Tensor> state = arguments.subList(0, carried);
        List<Pile> piles = new ArrayList<>();
        boolean proceeds = true;
        for (long number = 0; proceeds && number < trips; number++) {
            if (number == ModelLimits.LOOP_TRIPS) {
                throw Repetition.tooLong(ModelLimits.LOOP_TRIPS);
            }
            host.checkpoint();
            List<Tensor> inputs = new ArrayList<>(state);
            inputs.addAll(arguments.subList(carried, arguments.size()));
            inputs.add(Tensor.scalar(number));
            List<Tensor> outputs = host.call(trip, inputs);
            state = outputs.subList(0, carried);
            proceeds = outputs.getLast().toBooleanArray()[0];
            List<Tensor> layers = outputs.subList(carried, outputs.size() - 1);
            if (number == 0) {
                layers.forEach(layer -> piles.add(new Pile(layer.type())));
            }
            long bytesPerTrip =
                    layers.stream().mapToLong(layer -> layer.type().byteSize()).sum();
            host.checkMemory(Pile.SLACK * (number + 1) * bytesPerTrip);
            for (int i = 0; i < layers.size(); i++) {
                piles.get(i).add(layers.get(i));
            }
        }
        return Stream.concat(state.stream(), piles.stream().map(Pile::stacked)).toList();
    }
}
