package dev.tensite.cpu.simd;

import dev.tensite.cpu.kernel.Arguments;
import dev.tensite.cpu.kernel.Kernel;
import dev.tensite.cpu.kernel.KernelSpec;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/** {@link KernelSpec.RowSoftmax}. */
final class VectorSoftmax implements Kernel {
    private static final VectorSpecies<Float> S = VectorKernels.SPECIES;
    private static final VectorSpecies<Integer> INTS = S.withLanes(int.class);
    private static final int LANES = S.length();

    /** Smaller terms count as 0. They add nothing, and would slow the next product down by being subnormal. */
    private static final float NEGLIGIBLE = -70f;

    /** Each step has a loop over the rows to itself, so that the processor can start a row before the last is done. */
    @Override
    public void run(Arguments a) {
        float[] x = a.x.floats;
        float[] out = a.out.floats;
        float[] perRow = a.z.floats;
        int columns = a.columns;
        for (int row = 0; row < a.rows; row++) {
            int xAt = a.x.offset + row * a.x.stride;
            // Ints are compared far faster. As ints, positive floats keep their order and negative ones reverse it.
            IntVector highest = IntVector.broadcast(INTS, Integer.MIN_VALUE);
            IntVector lowest = IntVector.zero(INTS);
            for (int i = 0; i < columns; i += LANES) {
                IntVector bits = FloatVector.fromArray(S, x, xAt + i).reinterpretAsInts();
                highest = bits.max(highest);
                lowest = bits.min(lowest);
            }
            int top = highest.reduceLanes(VectorOperators.MAX);
            int ifAllNegative = (top >> 31) & lowest.reduceLanes(VectorOperators.MIN);
            perRow[a.z.offset + row] = Float.intBitsToFloat(ifAllNegative | Math.max(top, 0));
        }
        for (int row = 0; row < a.rows; row++) {
            int xAt = a.x.offset + row * a.x.stride;
            int outAt = a.out.offset + row * a.out.stride;
            FloatVector largest = FloatVector.broadcast(S, perRow[a.z.offset + row]);
            FloatVector sum = FloatVector.zero(S);
            for (int i = 0; i < columns; i += LANES) {
                FloatVector below = FloatVector.fromArray(S, x, xAt + i).sub(largest);
                FloatVector term = VectorMath.fallingExp(below.blend(VectorMath.EXP_ZERO, below.lt(NEGLIGIBLE)));
                term.intoArray(out, outAt + i);
                sum = term.add(sum);
            }
            // A NaN that the maximum overlooked reaches every result through the sum.
            perRow[a.z.offset + row] = 1 / sum.reduceLanes(VectorOperators.ADD);
        }
    }
}
