package dev.tensite.cpu.simd;

import static dev.tensite.cpu.simd.Routine.LANES;
import static dev.tensite.cpu.simd.Routine.load;

import dev.tensite.cpu.kernel.Kernel;
import dev.tensite.cpu.kernel.KernelSpec;
import dev.tensite.cpu.simd.Routine.Rows;
import java.util.Arrays;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Writes a {@link KernelSpec.Filter} of any size and step. */
final class FilterWriter {
    private static final int POSITIONS = KernelSpec.Filter.POSITIONS;

    private final Routine code;
    private final int size;
    private final int step;
    private final int group;
    private final Rows x;
    private final Rows y;
    private final Lanes.Variable[][] sums = new Lanes.Variable[POSITIONS][1];

    static Kernel kernel(KernelSpec.Filter filter) {
        String name = "Filter" + filter.size() + "by" + filter.step() + "of" + filter.group();
        return Routine.define(name, code -> new FilterWriter(code, filter).write());
    }

    private FilterWriter(Routine code, KernelSpec.Filter filter) {
        this.code = code;
        size = filter.size();
        step = filter.step();
        group = filter.group();
        x = code.rows("x");
        y = code.rows("y");
    }

    private void write() {
        Rows start = code.rows("start");
        Rows out = code.rows("out");
        Index positions = code.argument("rows");
        Index columns = code.argument("columns");
        Index entries = code.let(code.argument("depth").times(2));
        Index first = code.argument("first");
        Index length = code.let(code.argument("extent").times(x.stride()));
        UnaryOperator<Index> offsets = code.offsets();
        code.loopBack(positions, POSITIONS, position -> {
            Index origin = code.let(first.plus(position.times(step)).times(x.stride()));
            code.loopBack(columns, LANES, channel -> {
                code.startFrom(start, start.offset().plus(channel), Routine::sideBySide, sums);
                code.loop(Index.of(0), entries, 2, entry -> {
                    Index line = code.let(x.offset().plus(offsets.apply(entry)).plus(channel));
                    Index weights = code.let(
                            y.offset().plus(offsets.apply(entry.plus(1))).plus(channel));
                    Index end = code.let(line.plus(length));
                    Index window = code.let(line.plus(origin));
                    for (int partner = 0; partner < group; partner++) {
                        addLine(line, end, window, weights.plus(y.stride().times(partner)), partner);
                    }
                });
                code.finish(
                        out, out.offset().plus(position.times(out.stride())).plus(channel), Routine::sideBySide, sums);
            });
        });
    }

    /** Loads each element under the windows once, unless it is in the padding, and adds it to all that cover it. */
    private void addLine(Index line, Index end, Index origin, Index weightsAt, int partner) {
        if (group > 1) {
            // Or the compiler keeps the elements for the next partner, and has no registers left.
            code.orderLoads();
        }
        Function<Index, Lanes> read = at -> code.hold(load(x, at).exchanged(partner));
        Lanes[] weights = new Lanes[size];
        Arrays.setAll(
                weights, tap -> code.hold(load(y, weightsAt.plus(y.stride().times(tap * group)))));
        int span = (POSITIONS - 1) * step + size;
        int margin = size / 2;
        Index.Variable at = code.let(origin.plus(x.stride().times(margin)));
        // The elements that are always there come first, so that the checks on their array serve the others too.
        for (int element = margin; element < span - margin; element++) {
            addElement(element, read.apply(at), weights);
            code.set(at, at.plus(x.stride()));
        }
        for (int i = 0; i < margin; i++) {
            int left = i;
            int right = span - margin + i;
            Index before = code.let(origin.plus(x.stride().times(i)));
            code.ifAtMost(line, before, () -> addElement(left, read.apply(before), weights));
            code.ifLess(at, end, () -> addElement(right, read.apply(at), weights));
            code.set(at, at.plus(x.stride()));
        }
    }

    private void addElement(int element, Lanes value, Lanes[] weights) {
        for (int position = 0; position < POSITIONS; position++) {
            int tap = element - position * step;
            if (tap >= 0 && tap < size) {
                code.set(sums[position][0], value.fma(weights[tap], sums[position][0]));
            }
        }
    }
}
