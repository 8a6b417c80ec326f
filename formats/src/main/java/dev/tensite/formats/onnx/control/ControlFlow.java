package dev.tensite.formats.onnx.control;

import dev.tensite.BadRequestException;
import dev.tensite.InvalidModelException;
import dev.tensite.core.trace.Term;
import dev.tensite.formats.onnx.graph.Attributes;
import dev.tensite.formats.onnx.graph.Call;
import dev.tensite.formats.onnx.graph.Datum;
import dev.tensite.formats.onnx.graph.OperatorTable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** If, Loop and Scan. */
public final class ControlFlow {
    private ControlFlow() {}

    public static void addTo(OperatorTable table) {
        table.addGeneral("If", 1, ControlFlow::branch);
        table.addGeneral("Loop", 1, ControlFlow::loop)
                .note("The body's condition ends the loop even if the node is given none.");
        table.addSeveral("Scan", 8, call -> call.opset() < 9 ? scanBatches(call) : scan(call));
    }

    private static List<Datum> branch(Call call) {
        return call.subgraph(call.longValue(0) != 0 ? "then_branch" : "else_branch")
                .apply(List.of());
    }

    private static List<Datum> loop(Call call) {
        List<Datum> carried =
                IntStream.range(2, call.inputCount()).mapToObj(call::datum).toList();
        long limit = call.has(0) ? Math.max(call.longValue(0), 0) : Long.MAX_VALUE;
        long trips = call.has(1) && call.longValue(1) == 0 ? 0 : limit;
        return new Repetition(call.subgraph("body"), Body.LOOP, carried, List.of()).run(trips);
    }

    private static List<Term> scan(Call call) {
        Attributes attributes = call.attributes();
        int states = stateCount(call, 0);
        int scanned = call.inputCount() - states;
        int[] axes = attributes.integers("scan_input_axes", scanned, 0);
        int[] directions = attributes.integers("scan_input_directions", scanned, 0);
        List<Term> sliced = IntStream.range(0, scanned)
                .mapToObj(i -> facing(call.input(states + i).moveAxis(axes[i], 0), directions[i]))
                .toList();
        List<Term> results = new ArrayList<>(scan(call, call.inputs().subList(0, states), sliced));
        int stacked = results.size() - states;
        int[] outputAxes = attributes.integers("scan_output_axes", stacked, 0);
        int[] outputDirections = attributes.integers("scan_output_directions", stacked, 0);
        for (int i = 0; i < stacked; i++) {
            results.set(
                    states + i,
                    facing(results.get(states + i), outputDirections[i]).moveAxis(0, outputAxes[i]));
        }
        return results;
    }

    private static List<Term> scan(Call call, List<Term> states, List<Term> sliced) {
        int trips = sliced.getFirst().extent(0);
        if (sliced.stream().anyMatch(term -> term.extent(0) != trips)) {
            throw new BadRequestException("the scanned inputs " + sliced + " differ in length");
        }
        Repetition repetition = new Repetition(call.subgraph("body"), Body.SCAN, Datum.ofEach(states), sliced);
        return repetition.run(trips).stream().map(Datum::asTensor).toList();
    }

    /** In opset 8 every tensor has a batch axis in front, and the first input gives each batch its own length. */
    private static List<Term> scanBatches(Call call) {
        int states = stateCount(call, 1);
        int[] directions = call.attributes().integers("directions", call.inputCount() - 1 - states, 0);
        int batches = call.input(1 + states).extent(0);
        int longest = call.input(1 + states).extent(1);
        if (batches == 0 || (call.has(0) && call.input(0).size() != batches)) {
            throw new BadRequestException("it needs at least one batch, and one length for each");
        }
        List<List<Term>> byBatch = new ArrayList<>();
        for (int batch = 0; batch < batches; batch++) {
            int length = call.has(0) ? call.integers(0)[batch] : longest;
            List<Term> rows = new ArrayList<>();
            for (int i = 0; i < call.inputCount() - 1; i++) {
                Term row = call.input(1 + i).slice(0, batch, batch + 1).squeeze(0);
                rows.add(i < states ? row : facing(row.slice(0, 0, length), directions[i - states]));
            }
            List<Term> results =
                    new ArrayList<>(scan(call, rows.subList(0, states), rows.subList(states, rows.size())));
            results.subList(states, results.size()).replaceAll(stacked -> lengthened(stacked, longest));
            byBatch.add(results);
        }
        return IntStream.range(0, byBatch.getFirst().size())
                .mapToObj(i -> Sequences.stack(
                        call.trace(),
                        0,
                        byBatch.stream().map(results -> results.get(i)).toList()))
                .toList();
    }

    private static int stateCount(Call call, int leadingInputs) {
        int scanned = call.attributes().integer("num_scan_inputs");
        if (scanned < 1 || scanned > call.inputCount() - leadingInputs) {
            throw new InvalidModelException("it cannot scan " + scanned + " of its " + call.inputCount() + " inputs");
        }
        return call.inputCount() - leadingInputs - scanned;
    }

    private static Term facing(Term x, int direction) {
        return direction == 0 ? x : x.reverse(0);
    }

    private static Term lengthened(Term x, int length) {
        int[] after = new int[x.rank()];
        after[0] = length - x.extent(0);
        return x.pad(new int[x.rank()], after, x.scalar(0));
    }
}
