package dev.tensite.cpu.kernel;

import java.lang.invoke.MethodHandles;

/** The {@link Template} of {@link KernelSpec.Mapping} on plain loops. */
final class PlainMapping implements Kernel {
    private static final KernelSpec.Mapping SPEC = Template.constant(MethodHandles.lookup(), KernelSpec.Mapping.class);
    private static final MapOp OP = SPEC.op();
    private static final boolean SCALARS = SPEC.scalars();
    private static final int ARITY = OP.arity();
    private static final Scalars.Function FUNCTION = Scalars.of(OP);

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
            for (int i = 0; i < columns; i++) {
                int other = SCALARS ? 0 : i;
                out[outAt + i] =
                        FUNCTION.apply(x[xAt + i], ARITY > 1 ? y[yAt + other] : 0, ARITY > 2 ? z[zAt + other] : 0);
            }
        }
    }
}
