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
    private static final KernelSpec.Mapping SPEC = Template.constant(MethodHandles.lookup(), KernelSpec.Mapping.class);
    private static final MapOp OP = SPEC.op();
    private static final boolean SCALARS = SPEC.scalars();
    private static final boolean READS_Y = OP.arity() > 1 && !SCALARS;
    private static final boolean READS_Z = OP.arity() > 2 && !SCALARS;
    private static final VectorMath.Function FUNCTION = VectorMath.of(OP);

    /**
     * Starting a row costs some sixty instructions, which prove its bounds. So narrow blocks of the cheapest functions
     * go down the columns and check each access.
     */
    private static final int NARROW = VectorMath.isCheap(OP) ? 6 * LANES : 0;

    @Override
    public void run(Arguments a) {
        if (a.rows == 0) {
            // Most calls of the warm-up end here, before they can box a vector.
            return;
        }
        float[] out = a.out.floats;
        float[] x = a.x.floats;
        float[] y = a.y.floats;
        float[] z = a.z.floats;
        int outStride = a.out.stride;
        int xStride = a.x.stride;
        int yStride = a.y.stride;
        int zStride = a.z.stride;
        int rows = a.rows;
        int columns = a.columns;
        FloatVector sameY = FloatVector.broadcast(S, SCALARS ? y[a.y.offset] : 0);
        FloatVector sameZ = FloatVector.broadcast(S, SCALARS ? z[a.z.offset] : 0);
        if (NARROW > 0 && columns <= NARROW && rows > 1) {
            for (int i = 0; i < columns; i += LANES) {
                int outAt = a.out.offset + i;
                int xAt = a.x.offset + i;
                int yAt = a.y.offset + i;
                int zAt = a.z.offset + i;
                for (int row = 0;
                        row < rows;
                        row++, outAt += outStride, xAt += xStride, yAt += yStride, zAt += zStride) {
                    FloatVector first = FloatVector.fromArray(S, x, xAt);
                    FloatVector second = READS_Y ? FloatVector.fromArray(S, y, yAt) : sameY;
                    FloatVector third = READS_Z ? FloatVector.fromArray(S, z, zAt) : sameZ;
                    FUNCTION.apply(first, second, third).intoArray(out, outAt);
                }
            }
            return;
        }
        int outAt = a.out.offset;
        int xAt = a.x.offset;
        int yAt = a.y.offset;
        int zAt = a.z.offset;
        for (int row = 0; row < rows; row++, outAt += outStride, xAt += xStride, yAt += yStride, zAt += zStride) {
            for (int i = 0; i < columns; i += LANES) {
                FloatVector first = FloatVector.fromArray(S, x, xAt + i);
                FloatVector second = READS_Y ? FloatVector.fromArray(S, y, yAt + i) : sameY;
                FloatVector third = READS_Z ? FloatVector.fromArray(S, z, zAt + i) : sameZ;
                FUNCTION.apply(first, second, third).intoArray(out, outAt + i);
            }
        }
    }
}
