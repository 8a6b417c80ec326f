package dev.tensite.cpu.simd;

import dev.tensite.cpu.kernel.Arguments;
import dev.tensite.cpu.kernel.Kernel;
import dev.tensite.cpu.kernel.KernelSpec;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorSpecies;

/** {@link KernelSpec.RowScale}. */
final class VectorRowScale implements Kernel {
    private static final VectorSpecies<Float> S = VectorKernels.SPECIES;
    private static final int LANES = S.length();

    @Override
    public void run(Arguments a) {
        float[] out = a.out.floats;
        int count = a.rows * (a.columns / LANES);
        int row = 0;
        int column = 0;
        // One loop for all rows: they are often so short that starting a loop for each would cost more than its work.
        for (int i = 0; i < count; i++) {
            int at = a.out.offset + row * a.out.stride + column;
            FloatVector.fromArray(S, out, at).mul(a.z.floats[a.z.offset + row]).intoArray(out, at);
            column += LANES;
            if (column == a.columns) {
                column = 0;
                row++;
            }
        }
    }
}
