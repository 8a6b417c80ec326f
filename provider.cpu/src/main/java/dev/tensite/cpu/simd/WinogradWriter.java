package dev.tensite.cpu.simd;

import static dev.tensite.cpu.simd.Routine.LANES;
import static dev.tensite.cpu.simd.Routine.load;

import dev.tensite.cpu.kernel.Kernel;
import dev.tensite.cpu.kernel.KernelSpec;
import dev.tensite.cpu.simd.Routine.Rows;
import java.util.Arrays;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/** Writes {@link KernelSpec.Spread} and {@link KernelSpec.Collect}, the two transforms of Winograd's F(2x2, 3x3). */
final class WinogradWriter {
    private final Routine code;
    private final Rows x;
    private final Rows out;
    private final Index gap;
    private final Index outGap;
    private final Index patches;
    private final Index columns;

    static Kernel spread() {
        return Routine.define("Spread", code -> new WinogradWriter(code).writeSpread());
    }

    static Kernel collect() {
        return Routine.define("Collect", code -> new WinogradWriter(code).writeCollect());
    }

    private WinogradWriter(Routine code) {
        this.code = code;
        x = code.rows("x");
        out = code.rows("out");
        gap = code.argument("gap");
        outGap = code.argument("outGap");
        patches = code.argument("rows");
        columns = code.argument("columns");
    }

    private void writeSpread() {
        code.loop(Index.of(0), patches, 1, patch -> {
            Index from = code.let(x.offset().plus(x.stride().times(patch).times(2)));
            Index to = code.let(out.offset().plus(out.stride().times(patch)));
            code.loopAtLeastOnce(Index.of(0), columns, LANES, channel -> spreadVector(from, to, channel));
        });
    }

    private void spreadVector(Index from, Index to, Index channel) {
        IntFunction<Lanes[]> line = row -> spread(read(from.plus(gap.times(row)), x.stride(), channel));
        BiConsumer<Integer, IntFunction<Lanes>> store = (row, points) -> {
            for (int i = 0; i < 4; i++) {
                code.store(out, to.plus(outGap.times(4 * row + i)).plus(channel), points.apply(i));
            }
        };
        // In this order no more than three lines are needed at once, which fit 16 registers.
        Lanes[] second = line.apply(1);
        Lanes[] third = line.apply(2);
        store.accept(1, i -> second[i].plus(third[i]));
        store.accept(2, i -> third[i].minus(second[i]));
        Lanes[] first = line.apply(0);
        store.accept(0, i -> first[i].minus(third[i]));
        Lanes[] fourth = line.apply(3);
        store.accept(3, i -> second[i].minus(fourth[i]));
    }

    private Lanes[] spread(Lanes[] line) {
        return hold(line[0].minus(line[2]), line[1].plus(line[2]), line[2].minus(line[1]), line[1].minus(line[3]));
    }

    private void writeCollect() {
        Rows z = code.rows("z");
        code.loop(Index.of(0), patches, 1, patch -> {
            Index from = code.let(x.offset().plus(x.stride().times(patch)));
            Index to = code.let(out.offset().plus(out.stride().times(patch).times(2)));
            Lanes.Variable total = code.hold(load(z, z.offset()));
            code.loopAtLeastOnce(Index.of(0), columns, LANES, channel -> collectVector(from, to, channel, total));
            code.store(z, z.offset(), total);
        });
    }

    private void collectVector(Index from, Index to, Index channel, Lanes.Variable total) {
        Lanes[][] lines = new Lanes[4][];
        Arrays.setAll(lines, row -> collect(read(from.plus(gap.times(4 * row)), gap, channel)));
        for (int column = 0; column < 2; column++) {
            Lanes[] results = collect(lines[0][column], lines[1][column], lines[2][column], lines[3][column]);
            Index at = to.plus(out.stride().times(column));
            code.store(out, at.plus(channel), results[0]);
            code.store(out, at.plus(outGap).plus(channel), results[1]);
            code.set(total, total.plus(results[0].plus(results[1])));
        }
    }

    private Lanes[] collect(Lanes... points) {
        return hold(
                points[0].plus(points[1]).plus(points[2]),
                points[1].minus(points[2]).minus(points[3]));
    }

    /** Four vectors of x that are a step apart. */
    private Lanes[] read(Index first, Index step, Index channel) {
        Lanes[] values = new Lanes[4];
        Arrays.setAll(values, i -> load(x, first.plus(step.times(i)).plus(channel)));
        return hold(values);
    }

    private Lanes[] hold(Lanes... values) {
        return Stream.of(values).map(code::hold).toArray(Lanes[]::new);
    }
}
