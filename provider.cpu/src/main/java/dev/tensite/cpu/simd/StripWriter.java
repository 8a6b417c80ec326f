package dev.tensite.cpu.simd;

import static dev.tensite.cpu.simd.Routine.LANES;

import dev.tensite.cpu.kernel.Kernel;
import dev.tensite.cpu.kernel.KernelSpec;
import dev.tensite.cpu.simd.Routine.Rows;

/** Writes a {@link KernelSpec.Strip} of any width. */
final class StripWriter {
    private StripWriter() {}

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
