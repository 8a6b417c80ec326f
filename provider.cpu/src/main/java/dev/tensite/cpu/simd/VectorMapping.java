package dev.tensite.cpu.simd;

import dev.tensite.cpu.kernel.Arguments;
import dev.tensite.cpu.kernel.Kernel;
import dev.tensite.cpu.kernel.KernelSpec;
import dev.tensite.cpu.kernel.MapOp;
import dev.tensite.cpu.kernel.Template;
import java.lang.invoke.MethodHandles;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorSpecies;

/** The {@link Template} of {@link KernelSpec.Mapping}. */
final class VectorMapping implements Kernel {
    private static final VectorSpecies<Float> S = VectorKernels.SPECIES;
    private static final int LANES = S.length();
    private static final MapOp OP = Template.constant(MethodHandles.lookup(), MapOp.class);
    private static final int ARITY = OP.arity();
    private static final VectorMath.Function FUNCTION = VectorMath.of(OP);

    @Override
    public void run(Arguments a) {
        float[] out = a.out.floats;
        float[] x = a.x.floats;
        float[] y = a.y.floats;
        float[] z = a.z.floats;
        int columns = a.columns;
        for (int row = 0; row < a.rows; row++) {
            int outAt = a.out.offset + row * a.out.stride;
            int xAt = a.x.offset + row * a.x.stride;
            int yAt = a.y.offset + row * a.y.stride;
            int zAt = a.z.offset + row * a.z.stride;
            for (int i = 0; i < columns; i += LANES) {
                FloatVector first = FloatVector.fromArray(S, x, xAt + i);
                FloatVector second = ARITY > 1 ? FloatVector.fromArray(S, y, yAt + i) : first;
                FloatVector third = ARITY > 2 ? FloatVector.fromArray(S, z, zAt + i) : first;
                FUNCTION.apply(first, second, third).intoArray(out, outAt + i);
            }
        }
    }
}
