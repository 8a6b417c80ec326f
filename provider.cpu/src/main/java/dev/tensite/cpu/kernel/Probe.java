package dev.tensite.cpu.kernel;

import java.util.stream.IntStream;

/**
 * Tiny calls of a vector kernel. They take every branch that real calls take, since compiled code that meets a new
 * branch is thrown away and the caller would be back in the interpreter.
 */
public final class Probe {
    /** A round of calls. Their sizes cycle with this period. */
    private static final int CALLS = 12;

    private static final int ELEMENTS = 4096;

    private final KernelSpec spec;
    private final Kernel kernel;
    private final int lanes;
    private final Arguments arguments = new Arguments();

    public Probe(KernelSpec spec, VectorSource vectors) {
        this.spec = spec;
        kernel = vectors.create(spec);
        lanes = vectors.lanes();
        float[] values = new float[ELEMENTS];
        for (int i = 0; i < values.length; i++) {
            values[i] = (i % 23 - 11) * 0.25f;
        }
        arguments.out.set(new float[ELEMENTS], 0, 64);
        arguments.x.set(values, 0, 64);
        arguments.y.set(values, 1, 64);
        arguments.z.set(values, 2, 0);
        arguments.offsets = IntStream.range(0, 32).toArray();
        arguments.scalar = 1;
    }

    public Kernel kernel() {
        return kernel;
    }

    public void round() {
        for (int call = 0; call < CALLS; call++) {
            int vectors = call < 2 ? 16 : 1 + call % 3;
            arguments.rows = call % 4 == 3 ? 5 : 1 + call % 2;
            arguments.columns = vectors * lanes;
            arguments.depth = 1 + call;
            arguments.centred = call % 5 != 1;
            if (spec instanceof KernelSpec.Tile tile) {
                arguments.columns = (1 + call % 3) * tile.vectors() * lanes;
                arguments.depth = 2 + 2 * (call % 8);
            } else if (spec instanceof KernelSpec.Taps taps) {
                arguments.rows *= taps.positions();
                arguments.columns = (1 + call % 3) * lanes;
                arguments.depth = call % 6;
            } else if (spec instanceof KernelSpec.RowFold || spec instanceof KernelSpec.RowNorm) {
                // With and without a tail, and with nothing but a tail.
                arguments.columns -= call % 4;
            }
            kernel.run(arguments);
        }
    }
}
