package dev.tensite.cpu.simd;

import dev.tensite.cpu.kernel.Arguments;
import dev.tensite.cpu.kernel.Kernel;
import dev.tensite.cpu.kernel.KernelSpec;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/** {@link KernelSpec.RowSoftmax}. */
final class VectorSoftmax implements Kernel {
    private static final VectorSpecies<Float> S = VectorKernels.SPECIES;
    private static final int LANES = S.length();

    /** Smaller terms count as 0. They add nothing, and would slow the next product down by being subnormal. */
    private static final float NEGLIGIBLE = -70f;

    @Override
    public void run(Arguments a) {
        float[] x = a.x.floats;
        float[] out = a.out.floats;
        int columns = a.columns;
        for (int row = 0; row < a.rows; row++) {
            int xAt = a.x.offset + row * a.x.stride;
            int outAt = a.out.offset + row * a.out.stride;
            // This maximum overlooks NaN, which then reaches every result through the sum.
            FloatVector largest = FloatVector.broadcast(S, Float.NEGATIVE_INFINITY);
            for (int i = 0; i < columns; i += LANES) {
                FloatVector next = FloatVector.fromArray(S, x, xAt + i);
                largest = largest.blend(next, largest.lt(next));
            }
            FloatVector shift = FloatVector.broadcast(S, largest.reduceLanes(VectorOperators.MAX));
            FloatVector sum = FloatVector.zero(S);
            for (int i = 0; i < columns; i += LANES) {
                FloatVector below = FloatVector.fromArray(S, x, xAt + i).sub(shift);
                FloatVector term = VectorMath.boundedExp(below.blend(VectorMath.EXP_ZERO, below.lt(NEGLIGIBLE)));
                term.intoArray(out, outAt + i);
                sum = sum.add(term);
            }
            FloatVector scale = FloatVector.broadcast(S, 1 / sum.reduceLanes(VectorOperators.ADD));
            for (int i = 0; i < columns; i += LANES) {
                FloatVector.fromArray(S, out, outAt + i).mul(scale).intoArray(out, outAt + i);
            }
        }
    }
}
