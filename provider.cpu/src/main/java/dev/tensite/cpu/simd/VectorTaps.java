package dev.tensite.cpu.simd;

import dev.tensite.cpu.kernel.Arguments;
import dev.tensite.cpu.kernel.Kernel;
import dev.tensite.cpu.kernel.KernelSpec;
import dev.tensite.cpu.kernel.MapOp;
import dev.tensite.cpu.kernel.Template;
import java.lang.invoke.MethodHandles;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/** The {@link Template} of {@link KernelSpec.Taps}, for one position or four. */
final class VectorTaps implements Kernel {
    private static final VectorSpecies<Float> S = VectorKernels.SPECIES;
    private static final int LANES = S.length();
    private static final KernelSpec.Taps SPEC = Template.constant(MethodHandles.lookup(), KernelSpec.Taps.class);
    private static final int POSITIONS = SPEC.positions();
    private static final boolean WEIGHTED = SPEC.op() == MapOp.MULTIPLY_ADD;
    private static final VectorOperators.Binary POOL =
            SPEC.op() == MapOp.MAX ? VectorOperators.MAX : VectorOperators.ADD;

    @Override
    public void run(Arguments a) {
        float[] x = a.x.floats;
        float[] y = a.y.floats;
        int[] taps = a.offsets;
        int step = a.x.stride;
        int entries = 2 * a.depth;
        for (int row = 0; row < a.rows; row += POSITIONS) {
            for (int i = 0; i < a.columns; i += LANES) {
                int xAt = a.x.offset + row * step + i;
                int yAt = a.y.offset + i;
                FloatVector s0 = FloatVector.fromArray(S, a.start.floats, a.start.offset + i);
                FloatVector s1 = s0;
                FloatVector s2 = s0;
                FloatVector s3 = s0;
                for (int tap = 0; tap < entries; tap += 2) {
                    int at = xAt + taps[tap];
                    FloatVector v = FloatVector.fromArray(S, x, at);
                    FloatVector weight = WEIGHTED ? FloatVector.fromArray(S, y, yAt + taps[tap + 1]) : v;
                    s0 = WEIGHTED ? v.fma(weight, s0) : s0.lanewise(POOL, v);
                    if (POSITIONS > 1) {
                        v = FloatVector.fromArray(S, x, at + step);
                        s1 = WEIGHTED ? v.fma(weight, s1) : s1.lanewise(POOL, v);
                        v = FloatVector.fromArray(S, x, at + 2 * step);
                        s2 = WEIGHTED ? v.fma(weight, s2) : s2.lanewise(POOL, v);
                        v = FloatVector.fromArray(S, x, at + 3 * step);
                        s3 = WEIGHTED ? v.fma(weight, s3) : s3.lanewise(POOL, v);
                    }
                }
                float[] out = a.out.floats;
                int outStep = a.out.stride;
                int outAt = a.out.offset + row * outStep + i;
                s0.intoArray(out, outAt);
                if (POSITIONS > 1) {
                    s1.intoArray(out, outAt + outStep);
                    s2.intoArray(out, outAt + 2 * outStep);
                    s3.intoArray(out, outAt + 3 * outStep);
                }
            }
        }
    }
}
