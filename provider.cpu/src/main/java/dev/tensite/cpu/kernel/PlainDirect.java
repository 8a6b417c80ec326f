package dev.tensite.cpu.kernel;

/** {@link KernelSpec.Direct} on plain loops, four columns at a time. */
final class PlainDirect implements Kernel {
    private final int width;
    private final int last;
    private final int pitch;
    private final int run;

    PlainDirect(KernelSpec.Direct spec, int lanes) {
        width = spec.vectors() * lanes;
        last = Math.max(width - lanes, lanes);
        pitch = spec.pitch();
        run = spec.run();
    }

    @Override
    public void run(Arguments a) {
        for (int row = 0; row < a.rows; row++) {
            for (int column = 0; column < width; column += 4) {
                four(a, row, column);
            }
        }
    }

    private void four(Arguments a, int row, int column) {
        float[] x = a.x.floats;
        float[] y = a.y.floats;
        float s0 = 0;
        float s1 = 0;
        float s2 = 0;
        float s3 = 0;
        for (int entry = a.first; entry < a.depth; entry++) {
            int from = a.x.offset + row * pitch + a.offsets[entry];
            int at = a.y.offset + column + entry * a.y.stride;
            for (int term = from; term < from + run; term++, at += width) {
                s0 += x[term] * y[at];
                s1 += x[term] * y[at + 1];
                s2 += x[term] * y[at + 2];
                s3 += x[term] * y[at + 3];
            }
        }
        int to = column < last ? column : column - last + a.gap;
        store(a, row, to, s0);
        store(a, row, to + 1, s1);
        store(a, row, to + 2, s2);
        store(a, row, to + 3, s3);
    }

    private static void store(Arguments a, int row, int column, float sum) {
        a.out.floats[a.out.offset + row * a.out.stride + column] =
                a.clamp(a.start.floats[a.start.offset + column] + sum);
    }
}
