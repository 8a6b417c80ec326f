package dev.tensite.cpu.simd;

import dev.tensite.cpu.kernel.Arguments;
import dev.tensite.cpu.kernel.Kernel;
import dev.tensite.cpu.kernel.KernelSpec;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/** {@link KernelSpec.Peak}. Floats without a sign are ordered like their bits, with NaN last. */
final class VectorPeak implements Kernel {
    private static final VectorSpecies<Float> S = VectorKernels.SPECIES;
    private static final VectorSpecies<Integer> INTS = S.withLanes(int.class);
    private static final int LANES = S.length();

    @Override
    public void run(Arguments a) {
        if (a.rows == 0) {
            a.scalar = 0;
            return;
        }
        float[] x = a.x.floats;
        IntVector largest = IntVector.zero(INTS);
        for (int row = 0; row < a.rows; row++) {
            int at = a.x.offset + row * a.x.stride;
            for (int i = 0; i < a.columns; i += LANES) {
                largest = FloatVector.fromArray(S, x, at + i)
                        .abs()
                        .reinterpretAsInts()
                        .max(largest);
            }
        }
        a.scalar = Float.intBitsToFloat(largest.reduceLanes(VectorOperators.MAX));
    }
}
