package dev.tensite.cpu.kernel;

import java.lang.invoke.MethodHandles;

/** The {@link Template} of {@link KernelSpec.Mapping} on plain loops. */
final class PlainMapping implements Kernel {
    private static final MapOp OP = Template.constant(MethodHandles.lookup(), MapOp.class);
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
                out[outAt + i] = FUNCTION.apply(x[xAt + i], ARITY > 1 ? y[yAt + i] : 0, ARITY > 2 ? z[zAt + i] : 0);
            }
        }
    }
}
