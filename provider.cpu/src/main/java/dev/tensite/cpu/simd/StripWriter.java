package dev.tensite.cpu.simd;

import static dev.tensite.cpu.simd.Routine.LANES;

import dev.tensite.cpu.kernel.Kernel;
import dev.tensite.cpu.kernel.KernelSpec;
import dev.tensite.cpu.simd.Routine.Rows;
import java.util.Arrays;

/** Writes the kernels that only move elements: {@link KernelSpec.Strip}, {@link KernelSpec.Fill} and {@link KernelSpec.Transpose}. */
final class StripWriter {
    private StripWriter() {}

    static Kernel fill() {
        return Routine.define("Fill", code -> {
            Rows x = code.rows("x");
            Rows out = code.rows("out");
            Index rows = code.argument("rows");
            Index columns = code.argument("columns");
            code.loop(Index.of(0), rows, 1, row -> {
                Lanes value = code.hold(Routine.broadcast(x, x.offset().plus(row.times(x.stride()))));
                Index to = code.let(out.offset().plus(row.times(out.stride())));
                code.loop(Index.of(0), columns, LANES, column -> code.store(out, to.plus(column), value));
            });
        });
    }

    static Kernel transpose() {
        return Routine.define("Transpose", code -> {
            Rows x = code.rows("x");
            Rows out = code.rows("out");
            Index rows = code.argument("rows");
            Index columns = code.argument("columns");
            code.loopBack(
                    columns,
                    LANES,
                    column -> code.loopBack(rows, LANES, row -> {
                        Index from = code.let(
                                x.offset().plus(column.times(x.stride())).plus(row));
                        Lanes[] square = new Lanes[LANES];
                        Arrays.setAll(
                                square,
                                i -> code.hold(
                                        Routine.load(x, from.plus(x.stride().times(i)))));
                        mirror(code, square);
                        Index to = code.let(
                                out.offset().plus(row.times(out.stride())).plus(column));
                        for (int i = 0; i < LANES; i++) {
                            code.store(out, to.plus(out.stride().times(i)), square[i]);
                        }
                    }));
        });
    }

    /** Swaps one bit after another between the number of an element's vector and that of its lane. */
    private static void mirror(Routine code, Lanes[] square) {
        for (int bit = 1; bit < LANES; bit *= 2) {
            for (int i = 0; i < LANES; i++) {
                if ((i & bit) == 0) {
                    Lanes leaving =
                            code.hold(square[i + bit].unlessBit(bit, square[i]).exchanged(bit));
                    square[i] = code.hold(square[i].unlessBit(bit, leaving));
                    square[i + bit] = code.hold(leaving.unlessBit(bit, square[i + bit]));
                }
            }
        }
    }

    static Kernel kernel(KernelSpec.Strip strip) {
        return Routine.define("Strip" + strip.vectors(), code -> {
            Rows x = code.rows("x");
            Rows out = code.rows("out");
            Index.Variable from = code.let(x.offset());
            Index.Variable to = code.let(out.offset());
            code.loop(Index.of(0), code.argument("rows"), 1, _ -> {
                for (int i = 0; i < strip.vectors() * LANES; i += LANES) {
                    code.store(out, to.plus(i), Routine.load(x, from.plus(i)));
                }
                code.set(from, from.plus(x.stride()));
                code.set(to, to.plus(out.stride()));
            });
        });
    }
}
