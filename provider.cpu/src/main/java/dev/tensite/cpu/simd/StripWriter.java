package dev.tensite.cpu.simd;

import static dev.tensite.cpu.simd.Routine.LANES;

import dev.tensite.cpu.kernel.Kernel;
import dev.tensite.cpu.kernel.KernelSpec;
import dev.tensite.cpu.simd.Routine.Rows;

/** Writes the kernels that fill rows: {@link KernelSpec.Strip} and {@link KernelSpec.Fill}. */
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
