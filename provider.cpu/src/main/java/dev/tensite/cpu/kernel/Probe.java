package dev.tensite.cpu.kernel;

import java.util.stream.IntStream;

/**
 * Tiny calls of a vector kernel. They take every branch that real calls take, since compiled code that meets a new
 * branch is thrown away and the caller would be back in the interpreter.
 */
public final class Probe {
    /**
     * Calls without work, in each round. They count towards compilation and, unlike real ones, leave no garbage. The
     * compiler wants 5,000 calls, and trusts the profile of a branch that it has met 40 times.
     */
    private static final int IDLE_CALLS = 300;

    private static final int ELEMENTS = 4096;

    private final KernelSpec spec;
    private final Kernel kernel;

    /** The kernel and two decoys. Inlined as the only callee, a small kernel would itself never be compiled. */
    private final Kernel[] callees;

    private final int lanes;
    private final Geometry geometry;
    private final Arguments arguments = new Arguments();

    public Probe(KernelSpec spec, VectorSource vectors) {
        this.spec = spec;
        kernel = vectors.create(spec);
        callees = new Kernel[] {kernel, _ -> {}, _ -> {}};
        lanes = vectors.lanes();
        geometry = Geometry.of(lanes);
        float[] values = new float[ELEMENTS + (spec instanceof KernelSpec.Tile tile ? tile.rows() * tile.stride() : 0)];
        for (int i = 0; i < values.length; i++) {
            values[i] = (i % 23 - 11) * 0.25f;
        }
        arguments.out.set(new float[ELEMENTS], 0, 64);
        arguments.x.set(values, 0, 64);
        arguments.y.set(values, 1, 64);
        arguments.z.set(values.clone(), 2, 0);
        arguments.start.set(values, 3, 0);
        arguments.offsets = IntStream.range(0, 32).toArray();
        arguments.scalar = 1;
    }

    public Kernel kernel() {
        return kernel;
    }

    /** Makes one round of calls. It allocates nothing itself, since that would make the kernel seem cold. */
    public void round() {
        switch (spec) {
            case KernelSpec.Tile tile -> {
                int terms = geometry.streams();
                arguments.adds = true;
                arguments.clamps = true;
                arguments.extent = terms;
                call(tile.rows(), tile.vectors() * lanes, terms);
                arguments.adds = false;
                arguments.clamps = false;
                arguments.extent = 3 * terms;
                call(tile.rows(), 2 * tile.vectors() * lanes, 3 * terms);
            }
            case KernelSpec.Direct direct -> {
                arguments.clamps = true;
                call(direct.positions(), 0, 0);
                arguments.clamps = false;
                call(direct.positions() + 1, 0, 3);
            }
            case KernelSpec.Filter filter -> {
                // Without lines, with padding on both sides, and inside the line.
                int positions = KernelSpec.Filter.POSITIONS;
                arguments.clamps = true;
                call(positions, lanes, 0);
                arguments.clamps = false;
                slide(-filter.size() / 2, (positions - 1) * filter.step() + 1, lanes, positions);
                slide(0, 99, 2 * lanes, positions + 1);
            }
            case KernelSpec.Strip _, KernelSpec.Spread _, KernelSpec.Collect _ -> {
                call(1, lanes, 0);
                call(spec instanceof KernelSpec.Strip ? 12 : 2, 2 * lanes, 0);
            }
            case KernelSpec.Transpose _ -> {
                call(lanes, lanes, 0);
                call(lanes + 1, lanes, 0);
            }
            case KernelSpec.Taps taps -> {
                arguments.clamps = true;
                call(taps.positions(), (taps.vectors() + 1) * lanes, 0);
                arguments.clamps = false;
                call(taps.positions() + 1, taps.vectors() * lanes, 3);
            }
            case KernelSpec.Mapping _,
                    KernelSpec.Quantise _,
                    KernelSpec.Fill _,
                    KernelSpec.Blend _,
                    KernelSpec.Peak _,
                    KernelSpec.RowSoftmax _,
                    KernelSpec.RowScale _ -> {
                call(1, lanes, 0);
                call(1, 12 * lanes, 0);
                call(3, lanes, 0);
            }
            case KernelSpec.RowFold _, KernelSpec.RowNorm _ -> {
                // With and without a tail, and with nothing but a tail.
                arguments.centred = false;
                call(1, 3, 0);
                arguments.centred = true;
                call(2, 12 * lanes, 0);
                call(2, 3 * lanes - 1, 0);
            }
        }
        for (int i = 0; i < IDLE_CALLS; i++) {
            call(0, 0, 0);
        }
    }

    private void slide(int first, int extent, int columns, int positions) {
        arguments.first = first;
        arguments.extent = extent;
        call(positions, columns, 2);
    }

    private void call(int rows, int columns, int depth) {
        arguments.rows = rows;
        arguments.columns = columns;
        arguments.depth = depth;
        for (Kernel callee : callees) {
            callee.run(arguments);
        }
    }
}
