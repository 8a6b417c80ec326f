package dev.tensite.cpu.simd;

import static dev.tensite.cpu.simd.Routine.LANES;
import static dev.tensite.cpu.simd.Routine.load;

import dev.tensite.cpu.kernel.Kernel;
import dev.tensite.cpu.kernel.KernelSpec;
import dev.tensite.cpu.simd.Routine.Rows;
import java.util.Arrays;
import java.util.function.UnaryOperator;

/** Writes a {@link KernelSpec.Filter} of any size and step. */
final class FilterWriter {
    private static final int POSITIONS = KernelSpec.Filter.POSITIONS;

    private final Routine code;
    private final int size;
    private final int step;
    private final Rows x;
    private final Rows y;
    private final Lanes.Variable[][] sums = new Lanes.Variable[POSITIONS][1];

    static Kernel kernel(KernelSpec.Filter filter) {
        String name = "Filter" + filter.size() + "by" + filter.step();
        return Routine.define(name, code -> new FilterWriter(code, filter).write());
    }

    private FilterWriter(Routine code, KernelSpec.Filter filter) {
        this.code = code;
        size = filter.size();
        step = filter.step();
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
            code.loop(Index.of(0), columns, LANES, channel -> {
                code.startFrom(start, start.offset().plus(channel), sums);
                code.loop(Index.of(0), entries, 2, entry -> {
                    Index line = code.let(x.offset().plus(offsets.apply(entry)).plus(channel));
                    Index weights = code.let(
                            y.offset().plus(offsets.apply(entry.plus(1))).plus(channel));
                    addLine(line, code.let(line.plus(length)), code.let(line.plus(origin)), weights);
                });
                code.finish(out, out.offset().plus(position.times(out.stride())).plus(channel), sums);
            });
        });
    }

    /** Loads each element under the windows once, unless it is in the padding, and adds it to all that cover it. */
    private void addLine(Index line, Index end, Index origin, Index weightsAt) {
        Lanes[] weights = new Lanes[size];
        Arrays.setAll(
                weights, tap -> code.hold(load(y, weightsAt.plus(y.stride().times(tap)))));
        int span = (POSITIONS - 1) * step + size;
        int margin = size / 2;
        Index.Variable at = code.let(origin.plus(x.stride().times(margin)));
        // The elements that are always there come first, so that the checks on their array serve the others too.
        for (int element = margin; element < span - margin; element++) {
            addElement(element, code.hold(load(x, at)), weights);
            code.set(at, at.plus(x.stride()));
        }
        for (int i = 0; i < margin; i++) {
            int left = i;
            int right = span - margin + i;
            Index before = code.let(origin.plus(x.stride().times(i)));
            code.ifAtMost(line, before, () -> addElement(left, code.hold(load(x, before)), weights));
            code.ifLess(at, end, () -> addElement(right, code.hold(load(x, at)), weights));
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
