package dev.tensite.cpu.simd;

import static dev.tensite.cpu.simd.Routine.LANES;
import static dev.tensite.cpu.simd.Routine.broadcast;
import static dev.tensite.cpu.simd.Routine.load;

import dev.tensite.cpu.kernel.Kernel;
import dev.tensite.cpu.kernel.KernelSpec;
import dev.tensite.cpu.simd.Routine.Rows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;

/** Writes a {@link KernelSpec.Direct} of any shape. */
final class DirectWriter {
    private final Routine code;
    private final KernelSpec.Direct spec;
    private final Rows x;
    private final Rows y;
    private final Lanes.Variable[][] sums;

    static Kernel kernel(KernelSpec.Direct spec) {
        String name = "Direct" + spec.positions() + "x" + spec.vectors() + "by" + spec.pitch() + "of" + spec.run();
        return Routine.define(name, code -> new DirectWriter(code, spec).write());
    }

    private DirectWriter(Routine code, KernelSpec.Direct spec) {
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
        Index first = code.argument("first");
        Index end = code.argument("depth");
        Index last = code.argument("gap");
        IntFunction<Index> columns =
                vector -> vector > 0 && vector == spec.vectors() - 1 ? last : Routine.sideBySide(vector);
        UnaryOperator<Index> offsets = code.offsets();
        code.loopBack(positions, spec.positions(), position -> {
            Index origin = code.let(x.offset().plus(position.times(spec.pitch())));
            code.startFrom(start, start.offset(), columns, sums);
            Index.Variable weights = code.let(y.offset().plus(first.times(y.stride())));
            code.loop(first, end, 1, entry -> {
                // All accesses are at constant distances from these two, so four checks prove their bounds. Neither
                // moves by a constant, or the compiler would make a check for each access ahead of the loop instead.
                Index values = code.let(origin.plus(offsets.apply(entry)));
                for (int term = 0; term < spec.run(); term++) {
                    addTerm(values, term, weights.plus(term * spec.vectors() * LANES));
                }
                code.set(weights, weights.plus(y.stride()));
            });
            code.finish(out, out.offset().plus(position.times(out.stride())), columns, sums);
        });
    }

    private void addTerm(Index values, int term, Index weightsAt) {
        code.orderLoads();
        Lanes[] weights = new Lanes[spec.vectors()];
        Arrays.setAll(weights, vector -> code.hold(load(y, weightsAt.plus(vector * LANES))));
        code.orderLoads();
        List<Lanes> factors = new ArrayList<>();
        for (int row = 0; row < sums.length; row++) {
            Lanes factor = code.hold(broadcast(x, values.plus(term + row * spec.pitch())));
            factors.add(factor);
            for (int vector = 0; vector < weights.length; vector++) {
                code.set(sums[row][vector], weights[vector].fma(factor, sums[row][vector]));
            }
        }
        if (weights.length == 1) {
            code.finishArithmetic(values, -2 * (term + 1), factors);
        }
    }
}
