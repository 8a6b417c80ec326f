package dev.tensite.formats.onnx.layer;

import dev.tensite.BadRequestException;
import dev.tensite.core.trace.LoopBody;
import dev.tensite.core.trace.Term;
import dev.tensite.core.trace.Trace;
import dev.tensite.formats.onnx.graph.Call;
import dev.tensite.formats.onnx.graph.Rule;
import dev.tensite.formats.onnx.indexing.Axes;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Runs a recurrent operator's cells over a sequence, as one counted loop for each direction. */
final class Recurrence {
    private enum Direction {
        FORWARD,
        REVERSE,
        BIDIRECTIONAL
    }

    private final Call call;
    private final Cell.Kind kind;
    private final boolean batchFirst;
    private final Direction direction;
    private final int directions;

    /** The input as {@code [steps, batch, features]}. */
    private final Term x;

    private Recurrence(Call call, Cell.Kind kind) {
        this.call = call;
        this.kind = kind;
        batchFirst = call.attributes().flag("layout", false);
        direction = call.attributes().choice("direction", Direction.FORWARD);
        directions = direction == Direction.BIDIRECTIONAL ? 2 : 1;
        x = timeFirst(Axes.ofRank(call.input(0), 3, "X"));
    }

    static Rule.Several of(Cell.Kind kind) {
        return call -> new Recurrence(call, kind).outputs();
    }

    /** Runs a body over the first axis of the sliced terms; see {@link Trace#loop}. One step needs no loop. */
    static List<Term> over(List<Term> carried, List<Term> sliced, boolean reverse, LoopBody body) {
        int steps = sliced.getFirst().extent(0);
        if (steps != 1) {
            return sliced.getFirst()
                    .trace()
                    .loop(steps, carried, sliced, reverse, body)
                    .orElseThrow(() -> new BadRequestException("the state does not keep its type from step to step"));
        }
        List<Term> results = new ArrayList<>(
                body.trip(carried, sliced.stream().map(term -> term.squeeze(0)).toList()));
        results.subList(carried.size(), results.size()).replaceAll(term -> term.unsqueeze(0));
        return results;
    }

    private List<Term> outputs() {
        List<List<Term>> runs =
                IntStream.range(0, directions).mapToObj(this::run).toList();
        List<Term> outputs = new ArrayList<>();
        Term sequence = Axes.stack(1, runs.stream().map(List::getLast).toList());
        outputs.add(batchFirst ? sequence.transpose(2, 0, 1, 3) : sequence);
        for (int state = 0; state < kind.states; state++) {
            int index = state;
            outputs.add(Axes.stack(
                    batchFirst ? 1 : 0, runs.stream().map(run -> run.get(index)).toList()));
        }
        return outputs;
    }

    /** The last states of one direction, and then its hidden state after every step. */
    private List<Term> run(int index) {
        Cell cell = call.trace().onWeights(() -> new Cell(kind, call, index, directions));
        List<Term> initial = IntStream.range(0, kind.states)
                .mapToObj(state -> initial(state, index))
                .toList();
        boolean reverse = index == 1 || direction == Direction.REVERSE;
        if (call.has(4)) {
            return runPadded(cell, initial, reverse);
        }
        return over(initial, List.of(cell.project(x)), reverse, (states, slices) -> {
            List<Term> next = new ArrayList<>(cell.step(states, slices.getFirst()));
            next.add(next.getFirst());
            return next;
        });
    }

    /** Past the end of its sequence a state stands still, so a reverse run starts at that end by itself. */
    private List<Term> runPadded(Cell cell, List<Term> initial, boolean reverse) {
        Term lengths = Axes.within(Axes.ofShape(call.input(4), "sequence_lens", x.extent(1)), x.extent(0) + 1)
                .unsqueeze(1);
        Term zero = x.scalar(0);
        Term isEmpty = lengths.equalTo(lengths.scalar(0));
        List<Term> start =
                initial.stream().map(state -> isEmpty.select(zero, state)).toList();
        List<Term> sliced = List.of(cell.project(x), Axes.positions(x, 0).lessThan(lengths));
        return over(start, sliced, reverse, (states, slices) -> {
            Term running = slices.get(1);
            List<Term> stepped = cell.step(states, slices.getFirst());
            List<Term> next = new ArrayList<>();
            for (int state = 0; state < states.size(); state++) {
                next.add(running.select(stepped.get(state), states.get(state)));
            }
            next.add(running.select(stepped.getFirst(), zero));
            return next;
        });
    }

    private Term initial(int state, int index) {
        int hidden = Cell.hiddenSize(call);
        if (!call.has(5 + state)) {
            return Axes.zeros(x, x.extent(1), hidden);
        }
        String role = state == 0 ? "initial_h" : "initial_c";
        Term given = timeFirst(Axes.ofRank(call.input(5 + state), 3, role));
        return Axes.at(Axes.ofShape(given, role, directions, x.extent(1), hidden), 0, index);
    }

    private Term timeFirst(Term term) {
        return batchFirst ? term.transpose(1, 0, 2) : term;
    }
}
