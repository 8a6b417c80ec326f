package dev.tensite.cpu.simd;

import static dev.tensite.cpu.simd.Routine.LANES;

import dev.tensite.cpu.kernel.Kernel;
import dev.tensite.cpu.kernel.KernelSpec;
import dev.tensite.cpu.simd.Routine.Rows;
import java.util.Arrays;

/** Writes {@link KernelSpec.Transpose}. */
final class TransposeWriter {
    private TransposeWriter() {}

    static Kernel kernel() {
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
}
