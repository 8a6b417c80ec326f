package dev.tensite.cpu.simd;

import static dev.tensite.cpu.simd.Routine.LANES;
import static dev.tensite.cpu.simd.Routine.load;

import dev.tensite.cpu.kernel.Kernel;
import dev.tensite.cpu.kernel.KernelSpec;
import dev.tensite.cpu.kernel.MapOp;
import dev.tensite.cpu.simd.Routine.Rows;
import java.util.Arrays;
import java.util.function.UnaryOperator;

/** Writes a {@link KernelSpec.Taps} of any shape. Two checks prove the bounds of any number of neighbouring vectors, so the tile is wide. */
final class TapsWriter {
    private final Routine code;
    private final KernelSpec.Taps spec;
    private final Rows x;
    private final Rows y;
    private final Lanes.Variable[][] sums;

    static Kernel kernel(KernelSpec.Taps spec) {
        String name = "Taps" + spec.op() + spec.positions() + "x" + spec.vectors();
        return Routine.define(name, code -> new TapsWriter(code, spec).write());
    }

    /** {@link KernelSpec.Blend}: two taps, whose places and weights change from one position to the next. */
    static Kernel blend() {
        return Routine.define("Blend", code -> {
            Rows x = code.rows("x");
            Rows y = code.rows("y");
            Rows out = code.rows("out");
            Index gap = code.argument("gap");
            Index columns = code.argument("columns");
            UnaryOperator<Index> offsets = code.offsets();
            code.loop(Index.of(0), code.argument("rows"), 1, row -> {
                Lanes first = code.hold(Routine.broadcast(y, y.offset().plus(row)));
                Lanes second =
                        code.hold(Routine.broadcast(y, y.offset().plus(gap).plus(row)));
                Index left = code.let(x.offset().plus(offsets.apply(row.times(2))));
                Index right =
                        code.let(x.offset().plus(offsets.apply(row.times(2).plus(1))));
                Index to = code.let(out.offset().plus(row.times(out.stride())));
                code.loopBack(
                        columns,
                        LANES,
                        i -> code.store(
                                out,
                                to.plus(i),
                                load(x, left.plus(i))
                                        .times(first)
                                        .plus(load(x, right.plus(i)).times(second))));
            });
        });
    }

    private TapsWriter(Routine code, KernelSpec.Taps spec) {
        this.code = code;
        this.spec = spec;
        x = code.rows("x");
        y = code.rows("y");
        sums = new Lanes.Variable[spec.positions()][spec.vectors()];
    }

    private void write() {
        Rows start = code.rows("start");
        Rows out = code.rows("out");
        Index positions = code.argument("rows");
        Index columns = code.argument("columns");
        Index first = code.let(code.argument("first").times(2));
        Index end = code.let(code.argument("depth").times(2));
        UnaryOperator<Index> offsets = code.offsets();
        code.loopBack(
                positions,
                spec.positions(),
                position -> code.loopBack(columns, spec.vectors() * LANES, channel -> {
                    code.startFrom(start, code.let(start.offset().plus(channel)), Routine::sideBySide, sums);
                    Index values =
                            code.let(x.offset().plus(position.times(x.stride())).plus(channel));
                    Index weights = code.let(y.offset().plus(channel));
                    code.loop(
                            first,
                            end,
                            2,
                            entry -> addTap(
                                    code.let(values.plus(offsets.apply(entry))),
                                    weights.plus(offsets.apply(entry.plus(1)))));
                    code.finish(
                            out,
                            out.offset().plus(position.times(out.stride())).plus(channel),
                            Routine::sideBySide,
                            sums);
                }));
    }

    private void addTap(Index.Variable at, Index weightsAt) {
        Lanes[] weights = new Lanes[spec.vectors()];
        if (spec.op() == MapOp.MULTIPLY_ADD) {
            Index first = code.let(weightsAt);
            Arrays.setAll(weights, vector -> code.hold(load(y, first.plus(vector * LANES))));
        }
        for (Lanes.Variable[] row : sums) {
            for (int vector = 0; vector < row.length; vector++) {
                Lanes value = load(x, at.plus(vector * LANES));
                // The compiler knows the class of a loaded vector, and so inlines a call on it; not so for a sum.
                Lanes sum = switch (spec.op()) {
                    case MAX -> value.max(row[vector]);
                    case ADD -> value.plus(row[vector]);
                    default -> weights[vector].fma(value, row[vector]);
                };
                code.set(row[vector], sum);
            }
            code.set(at, at.plus(x.stride()));
        }
    }
}
