package dev.tensite.cpu.kernel;

/** The kernels of convolutions and pooling on plain loops. */
public final class PlainWindows {
    private PlainWindows() {}

    /** {@link KernelSpec.Taps} with weights. */
    static void convolve(Arguments a) {
        for (int row = 0; row < a.rows; row++) {
            int outAt = begin(a, row);
            for (int tap = a.first; tap < a.depth; tap++) {
                int xAt = a.x.offset + row * a.x.stride + a.offsets[2 * tap];
                addProducts(a, outAt, xAt, a.y.offset + a.offsets[2 * tap + 1], 0);
            }
            clamp(a, outAt);
        }
    }

    static Kernel filter(KernelSpec.Filter filter) {
        return a -> {
            for (int row = 0; row < a.rows; row++) {
                int outAt = begin(a, row);
                int origin = a.first + row * filter.step();
                for (int line = 0; line < a.depth; line++) {
                    for (int tap = Math.max(0, -origin); tap < filter.size() && origin + tap < a.extent; tap++) {
                        int xAt = a.x.offset + a.offsets[2 * line] + (origin + tap) * a.x.stride;
                        int yAt = a.y.offset + a.offsets[2 * line + 1] + tap * filter.group() * a.y.stride;
                        for (int partner = 0; partner < filter.group(); partner++) {
                            addProducts(a, outAt, xAt, yAt + partner * a.y.stride, partner);
                        }
                    }
                }
                clamp(a, outAt);
            }
        };
    }

    /** Copies the starting values to a row of results, and returns where that is. */
    private static int begin(Arguments a, int row) {
        int at = a.out.offset + row * a.out.stride;
        System.arraycopy(a.start.floats, a.start.offset, a.out.floats, at, a.columns);
        return at;
    }

    private static void clamp(Arguments a, int outAt) {
        for (int i = outAt; a.clamps && i < outAt + a.columns; i++) {
            a.out.floats[i] = a.clamp(a.out.floats[i]);
        }
    }

    private static void addProducts(Arguments a, int outAt, int xAt, int yAt, int partner) {
        float[] out = a.out.floats;
        float[] x = a.x.floats;
        float[] y = a.y.floats;
        for (int i = 0; i < a.columns; i++) {
            out[outAt + i] += x[xAt + (i ^ partner)] * y[yAt + i];
        }
    }

    /** {@link KernelSpec.Blend}, also for rows that are shorter than a vector. */
    public static void blend(Arguments a) {
        float[] x = a.x.floats;
        for (int row = 0; row < a.rows; row++) {
            float first = a.y.floats[a.y.offset + row];
            float second = a.y.floats[a.y.offset + a.gap + row];
            for (int i = 0; i < a.columns; i++) {
                int at = a.x.offset + i;
                a.out.floats[a.out.offset + row * a.out.stride + i] =
                        x[at + a.offsets[2 * row]] * first + x[at + a.offsets[2 * row + 1]] * second;
            }
        }
    }

    static Kernel pooling(Scalars.Function function) {
        return a -> {
            float[] out = a.out.floats;
            float[] x = a.x.floats;
            for (int row = 0; row < a.rows; row++) {
                int outAt = begin(a, row);
                for (int tap = a.first; tap < a.depth; tap++) {
                    int xAt = a.x.offset + row * a.x.stride + a.offsets[2 * tap];
                    for (int i = 0; i < a.columns; i++) {
                        out[outAt + i] = function.apply(out[outAt + i], x[xAt + i], 0);
                    }
                }
            }
        };
    }

    /** {@link KernelSpec.Spread}: along the lines into the places of the points, and then in place across them. */
    static void spread(Arguments a) {
        for (int patch = 0; patch < a.rows; patch++) {
            int from = a.x.offset + 2 * patch * a.x.stride;
            int to = a.out.offset + patch * a.out.stride;
            for (int i = 0; i < 4; i++) {
                spread(a, a.x.floats, from + i * a.gap, a.x.stride, to + 4 * i * a.outGap, a.outGap);
            }
            for (int i = 0; i < 4; i++) {
                spread(a, a.out.floats, to + i * a.outGap, 4 * a.outGap, to + i * a.outGap, 4 * a.outGap);
            }
        }
    }

    private static void spread(Arguments a, float[] x, int from, int step, int to, int outStep) {
        float[] out = a.out.floats;
        for (int i = 0; i < a.columns; i++) {
            float first = x[from + i];
            float second = x[from + step + i];
            float third = x[from + 2 * step + i];
            float fourth = x[from + 3 * step + i];
            out[to + i] = first - third;
            out[to + outStep + i] = second + third;
            out[to + 2 * outStep + i] = third - second;
            out[to + 3 * outStep + i] = second - fourth;
        }
    }

    /** {@link KernelSpec.Collect}. */
    static void collect(Arguments a) {
        float[] x = a.x.floats;
        float total = 0;
        for (int patch = 0; patch < a.rows; patch++) {
            for (int column = 0; column < 2; column++) {
                int from = a.x.offset + patch * a.x.stride + column * a.gap;
                int to = a.out.offset + (2 * patch + column) * a.out.stride;
                int sign = 1 - 2 * column;
                for (int i = 0; i < a.columns; i++) {
                    float second = collect(x, from + 4 * a.gap + i, a.gap, sign);
                    float third = collect(x, from + 8 * a.gap + i, a.gap, sign);
                    float upper = collect(x, from + i, a.gap, sign) + second + third;
                    float lower = second - third - collect(x, from + 12 * a.gap + i, a.gap, sign);
                    a.out.floats[to + i] = upper;
                    a.out.floats[to + a.outGap + i] = lower;
                    total += upper + lower;
                }
            }
        }
        a.z.floats[a.z.offset] += total;
    }

    private static float collect(float[] x, int at, int step, int sign) {
        return x[at] + sign * x[at + step] + sign * x[at + 2 * step];
    }
}
