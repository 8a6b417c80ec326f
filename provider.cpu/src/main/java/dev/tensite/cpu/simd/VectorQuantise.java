package dev.tensite.cpu.simd;

import dev.tensite.cpu.kernel.Arguments;
import dev.tensite.cpu.kernel.Kernel;
import dev.tensite.cpu.kernel.KernelSpec;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorSpecies;

/** {@link KernelSpec.Quantise}. */
final class VectorQuantise implements Kernel {
    private static final VectorSpecies<Float> S = VectorKernels.SPECIES;

    /** Adding this to a float of smaller size rounds it to a whole number. */
    private static final float SHIFTER = 0x1.8p23f;

    @Override
    public void run(Arguments a) {
        if (a.rows == 0) {
            // Most calls of the warm-up end here, before they can box a vector.
            return;
        }
        float[] out = a.out.floats;
        float[] x = a.x.floats;
        float[] numbers = a.y.floats;
        FloatVector divisor = FloatVector.broadcast(S, numbers[a.y.offset]);
        FloatVector low = FloatVector.broadcast(S, numbers[a.y.offset + 1]);
        FloatVector high = FloatVector.broadcast(S, numbers[a.y.offset + 2]);
        FloatVector unshift = FloatVector.broadcast(S, SHIFTER - numbers[a.y.offset + 3]);
        FloatVector scale = FloatVector.broadcast(S, numbers[a.y.offset + 4]);
        FloatVector ofNan = FloatVector.broadcast(S, numbers[a.y.offset + 5]);
        int columns = a.columns;
        for (int row = 0; row < a.rows; row++) {
            int xAt = a.x.offset + row * a.x.stride;
            int outAt = a.out.offset + row * a.out.stride;
            for (int i = 0; i < columns; i += S.length()) {
                FloatVector steps = FloatVector.fromArray(S, x, xAt + i).div(divisor);
                FloatVector whole =
                        VectorMath.clamp(steps, low, high).add(SHIFTER).sub(unshift);
                ofNan.blend(whole.mul(scale), steps.eq(steps)).intoArray(out, outAt + i);
            }
        }
    }
}
