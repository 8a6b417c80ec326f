package dev.tensite.cpu.simd;

import static dev.tensite.cpu.simd.Routine.LANES;
import static dev.tensite.cpu.simd.Routine.load;

import dev.tensite.cpu.kernel.Kernel;
import dev.tensite.cpu.kernel.KernelSpec;
import dev.tensite.cpu.simd.Routine.Rows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;

/** Writes a {@link KernelSpec.Filter} of any size and step. */
final class FilterWriter {
    private static final int POSITIONS = KernelSpec.Filter.POSITIONS;

    /**
     * An element under the windows that may be in the padding.
     *
     * @param room not negative if it is there
     * @param at where it lies in its line
     */
    private record Edge(int element, Index room, Index at) {}

    private final Routine code;
    private final KernelSpec.Filter spec;
    private final int margin;
    private final int span;
    private final Rows x;
    private final Rows y;
    private final Index entries;
    private final UnaryOperator<Index> offsets;
    private final Lanes.Variable[][] sums = new Lanes.Variable[POSITIONS][1];

    static Kernel kernel(KernelSpec.Filter spec) {
        String name = "Filter" + spec.size() + "by" + spec.step() + "of" + spec.group();
        return Routine.define(name, code -> new FilterWriter(code, spec).write());
    }

    private FilterWriter(Routine code, KernelSpec.Filter spec) {
        this.code = code;
        this.spec = spec;
        margin = spec.size() / 2;
        span = (POSITIONS - 1) * spec.step() + spec.size();
        x = code.rows("x");
        y = code.rows("y");
        entries = code.let(code.argument("depth").times(2));
        offsets = code.offsets();
    }

    private void write() {
        Rows start = code.rows("start");
        Rows out = code.rows("out");
        Index columns = code.argument("columns");
        Index first = code.argument("first");
        Index last = code.let(code.argument("extent").plus(-1));
        code.loopBack(code.argument("rows"), POSITIONS, position -> {
            Index origin = code.let(first.plus(position.times(spec.step())));
            Index inside = code.let(origin.plus(margin).times(x.stride()));
            List<Edge> edges = new ArrayList<>();
            for (int i = 0; i < 2 * margin; i++) {
                int element = i < margin ? i : span - 2 * margin + i;
                Index index = origin.plus(element);
                edges.add(new Edge(
                        element, code.let(i < margin ? index : last.minus(index)), code.let(index.times(x.stride()))));
            }
            Index to = code.let(out.offset().plus(position.times(out.stride())));
            code.loopBack(columns, LANES, channel -> {
                code.startFrom(start, start.offset().plus(channel), Routine::sideBySide, sums);
                addLines(channel, inside, edges);
                code.finish(out, to.plus(channel), Routine::sideBySide, sums);
            });
        });
    }

    private void addLines(Index channel, Index inside, List<Edge> edges) {
        code.loop(Index.of(0), entries, 2, entry -> {
            Index line = code.let(x.offset().plus(offsets.apply(entry)).plus(channel));
            Index weights =
                    code.let(y.offset().plus(offsets.apply(entry.plus(1))).plus(channel));
            for (int partner = 0; partner < spec.group(); partner++) {
                addLine(line, inside, edges, weights, partner);
            }
        });
    }

    /** Loads each element under the windows once, unless it is in the padding, and adds it to all that cover it. */
    private void addLine(Index line, Index inside, List<Edge> edges, Index weightsAt, int partner) {
        if (spec.group() > 1) {
            // Or the compiler keeps the elements for the next partner, and has no registers left.
            code.orderLoads();
        }
        Lanes[] weights = new Lanes[spec.size()];
        Arrays.setAll(
                weights, tap -> code.hold(load(y, weightsAt.plus(y.stride().times(tap * spec.group() + partner)))));
        Index.Variable at = code.let(line.plus(inside));
        // The elements that are always there come first, so that the checks on their array serve the others too.
        for (int element = margin; element < span - margin; element++) {
            addElement(element, load(x, at).exchanged(partner), weights);
            code.set(at, at.plus(x.stride()));
        }
        for (Edge edge : edges) {
            Lanes value = load(x, line.plus(edge.at)).exchanged(partner);
            code.ifAtMost(Index.of(0), edge.room, () -> addElement(edge.element, value, weights));
        }
    }

    private void addElement(int element, Lanes loaded, Lanes[] weights) {
        Lanes value = code.hold(loaded);
        for (int position = 0; position < POSITIONS; position++) {
            int tap = element - position * spec.step();
            if (tap >= 0 && tap < weights.length) {
                code.set(sums[position][0], value.fma(weights[tap], sums[position][0]));
            }
        }
    }
}
