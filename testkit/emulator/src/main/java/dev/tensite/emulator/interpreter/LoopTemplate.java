package dev.tensite.emulator.interpreter;

/** The class that {@link Loop} copies. */
final class LoopTemplate extends Loop {
    private final Scalar scalar;

    LoopTemplate(Scalar scalar) {
        this.scalar = scalar;
    }

    @Override
    void apply(long[] result, long[] a, long[] b, long[] c, int[] runs) {
        for (int run = 0; run < runs.length; run += 2) {
            for (int thread = runs[run], end = runs[run + 1]; thread < end; thread++) {
                result[thread] = scalar.apply(a[thread], b[thread], c[thread]);
            }
        }
    }
}
