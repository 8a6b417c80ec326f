package dev.tensite.cpu.simd;

import static dev.tensite.cpu.simd.Routine.LANES;
import static dev.tensite.cpu.simd.Routine.load;

import dev.tensite.cpu.kernel.Kernel;
import dev.tensite.cpu.kernel.KernelSpec;
import dev.tensite.cpu.simd.Routine.Rows;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;

/** Writes {@link KernelSpec.Spread} and {@link KernelSpec.Collect}, the two transforms of Winograd's F(2x2, 3x3). */
final class WinogradWriter {
    private WinogradWriter() {}

    static Kernel spread() {
        return Routine.define("Spread", code -> {
            Rows x = code.rows("x");
            Rows out = code.rows("out");
            Index gap = code.argument("gap");
            Index outGap = code.argument("outGap");
            Index columns = code.argument("columns");
            code.loop(Index.of(0), code.argument("rows"), 1, patch -> {
                Index from = code.let(x.offset().plus(x.stride().times(patch).times(2)));
                Index to = code.let(out.offset().plus(out.stride().times(patch)));
                code.loopAtLeastOnce(Index.of(0), columns, LANES, channel -> {
                    IntFunction<Lanes[]> line = row -> {
                        Index at = from.plus(gap.times(row));
                        return spread(
                                code,
                                four(
                                        code,
                                        i -> load(
                                                x, at.plus(x.stride().times(i)).plus(channel))));
                    };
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
                });
            });
        });
    }

    private static Lanes[] spread(Routine code, Lanes[] line) {
        List<Lanes> points =
                List.of(line[0].minus(line[2]), line[1].plus(line[2]), line[2].minus(line[1]), line[1].minus(line[3]));
        return four(code, points::get);
    }

    static Kernel collect() {
        return Routine.define("Collect", code -> {
            Rows x = code.rows("x");
            Rows z = code.rows("z");
            Rows out = code.rows("out");
            Index gap = code.argument("gap");
            Index outGap = code.argument("outGap");
            Index columns = code.argument("columns");
            code.loop(Index.of(0), code.argument("rows"), 1, patch -> {
                Index from = code.let(x.offset().plus(x.stride().times(patch)));
                Index to = code.let(out.offset().plus(out.stride().times(patch).times(2)));
                Lanes.Variable total = code.hold(load(z, z.offset()));
                code.loopAtLeastOnce(Index.of(0), columns, LANES, channel -> {
                    Lanes[][] lines = new Lanes[4][];
                    for (int row = 0; row < 4; row++) {
                        Index at = from.plus(gap.times(4 * row));
                        lines[row] = collect(
                                code,
                                four(code, i -> load(x, at.plus(gap.times(i)).plus(channel))));
                    }
                    for (int column = 0; column < 2; column++) {
                        Lanes[] points = {lines[0][column], lines[1][column], lines[2][column], lines[3][column]};
                        Lanes[] results = collect(code, points);
                        Index at = to.plus(out.stride().times(column));
                        code.store(out, at.plus(channel), results[0]);
                        code.store(out, at.plus(outGap).plus(channel), results[1]);
                        code.set(total, total.plus(results[0].plus(results[1])));
                    }
                });
                code.store(z, z.offset(), total);
            });
        });
    }

    private static Lanes[] collect(Routine code, Lanes[] points) {
        return new Lanes[] {
            code.hold(points[0].plus(points[1]).plus(points[2])),
            code.hold(points[1].minus(points[2]).minus(points[3]))
        };
    }

    private static Lanes[] four(Routine code, IntFunction<Lanes> value) {
        Lanes[] values = new Lanes[4];
        Arrays.setAll(values, i -> code.hold(value.apply(i)));
        return values;
    }
}
