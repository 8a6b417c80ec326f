package dev.tensite.cpu.simd;

import dev.tensite.cpu.kernel.Arguments;
import dev.tensite.cpu.kernel.Kernel;
import dev.tensite.cpu.kernel.KernelSpec;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/** {@link KernelSpec.RowNorm}. The variance is taken around the mean, in a second pass, so that it cannot cancel. */
final class VectorRowNorm implements Kernel {
    private static final VectorSpecies<Float> S = VectorKernels.SPECIES;
    private static final int LANES = S.length();

    @Override
    public void run(Arguments a) {
        float[] x = a.x.floats;
        float[] out = a.out.floats;
        float[] gain = a.y.floats;
        float[] bias = a.z.floats;
        int gainAt = a.y.offset;
        int biasAt = a.z.offset;
        int columns = a.columns;
        int whole = columns & -LANES;
        // Sums take two vectors at a time, which halves the chain of steps that wait for one another.
        int pairs = columns & -(2 * LANES);
        for (int row = 0; row < a.rows; row++) {
            int xAt = a.x.offset + row * a.x.stride;
            int outAt = a.out.offset + row * a.out.stride;
            FloatVector sums = FloatVector.zero(S);
            for (int i = 0; i < pairs; i += 2 * LANES) {
                FloatVector left = FloatVector.fromArray(S, x, xAt + i);
                sums = left.add(FloatVector.fromArray(S, x, xAt + i + LANES)).add(sums);
            }
            float sum = sums.reduceLanes(VectorOperators.ADD);
            for (int i = pairs; i < columns; i++) {
                sum += x[xAt + i];
            }
            float mean = a.centred ? sum / columns : 0;

            FloatVector means = FloatVector.broadcast(S, mean);
            FloatVector squares = FloatVector.zero(S);
            for (int i = 0; i < pairs; i += 2 * LANES) {
                FloatVector left = FloatVector.fromArray(S, x, xAt + i).sub(means);
                FloatVector right = FloatVector.fromArray(S, x, xAt + i + LANES).sub(means);
                squares = left.fma(left, right.mul(right)).add(squares);
            }
            float square = squares.reduceLanes(VectorOperators.ADD);
            for (int i = pairs; i < columns; i++) {
                square += (x[xAt + i] - mean) * (x[xAt + i] - mean);
            }
            float scale = 1 / (float) Math.sqrt(square / columns + a.scalar);

            FloatVector scales = FloatVector.broadcast(S, scale);
            for (int i = 0; i < whole; i += LANES) {
                FloatVector normal =
                        FloatVector.fromArray(S, x, xAt + i).sub(means).mul(scales);
                normal.fma(FloatVector.fromArray(S, gain, gainAt + i), FloatVector.fromArray(S, bias, biasAt + i))
                        .intoArray(out, outAt + i);
            }
            for (int i = whole; i < columns; i++) {
                out[outAt + i] = (x[xAt + i] - mean) * scale * gain[gainAt + i] + bias[biasAt + i];
            }
        }
    }
}
