package dev.tensite.cpu.simd;

import dev.tensite.cpu.kernel.Arguments;
import dev.tensite.cpu.kernel.Kernel;
import dev.tensite.cpu.kernel.KernelSpec;
import dev.tensite.cpu.kernel.MapOp;
import dev.tensite.cpu.kernel.Scalars;
import dev.tensite.cpu.kernel.Template;
import java.lang.invoke.MethodHandles;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/** The {@link Template} of {@link KernelSpec.RowFold}. */
final class VectorRowFold implements Kernel {
    private static final VectorSpecies<Float> S = VectorKernels.SPECIES;
    private static final int LANES = S.length();
    private static final MapOp OP = Template.constant(MethodHandles.lookup(), MapOp.class);
    private static final Scalars.Function SCALAR = Scalars.of(OP);
    private static final VectorOperators.Associative VECTOR = OP == MapOp.ADD
            ? VectorOperators.ADD
            : OP == MapOp.MUL ? VectorOperators.MUL : OP == MapOp.MIN ? VectorOperators.MIN : VectorOperators.MAX;

    @Override
    public void run(Arguments a) {
        float[] x = a.x.floats;
        int columns = a.columns;
        int pairs = columns & -(2 * LANES);
        for (int row = 0; row < a.rows; row++) {
            int at = a.x.offset + row * a.x.stride;
            FloatVector folded = FloatVector.broadcast(S, a.scalar);
            for (int i = 0; i < pairs; i += 2 * LANES) {
                FloatVector left = FloatVector.fromArray(S, x, at + i);
                folded = folded.lanewise(VECTOR, left.lanewise(VECTOR, FloatVector.fromArray(S, x, at + i + LANES)));
            }
            float result = folded.reduceLanes(VECTOR);
            for (int i = pairs; i < columns; i++) {
                result = SCALAR.apply(result, x[at + i], 0);
            }
            a.out.floats[a.out.offset + row * a.out.stride] = result;
        }
    }
}
