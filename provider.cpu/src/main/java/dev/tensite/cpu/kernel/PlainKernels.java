package dev.tensite.cpu.kernel;

import java.lang.invoke.MethodHandles;

/** Every kernel on plain loops: for the first calls, and for JVMs that cannot compile vector code. */
final class PlainKernels {
    private PlainKernels() {}

    static Kernel create(KernelSpec spec, Geometry geometry) {
        return switch (spec) {
            case KernelSpec.Mapping mapping ->
                Template.instantiate(MethodHandles.lookup(), PlainMapping.class, mapping.op());
            case KernelSpec.Tile tile -> a -> tile(a, tile.rows(), tile.vectors() * geometry.lanes());
            case KernelSpec.Taps taps when taps.op() == MapOp.MULTIPLY_ADD -> PlainKernels::convolve;
            case KernelSpec.Taps taps -> pooling(Scalars.of(taps.op()));
            case KernelSpec.RowFold fold -> folding(Scalars.of(fold.op()));
            case KernelSpec.RowSoftmax _ -> PlainKernels::softmax;
            case KernelSpec.RowNorm _ -> PlainKernels::normalise;
        };
    }

    private static void tile(Arguments a, int rows, int width) {
        for (int row = 0; row < rows; row += 2) {
            for (int column = 0; column < a.columns; column += 4) {
                twoByFour(a, row, column, width);
            }
        }
    }

    private static void twoByFour(Arguments a, int row, int column, int width) {
        float[] x = a.x.floats;
        float[] y = a.y.floats;
        float[] out = a.out.floats;
        int upper = a.out.offset + row * a.out.stride + column;
        int lower = upper + a.out.stride;
        float u0 = out[upper];
        float u1 = out[upper + 1];
        float u2 = out[upper + 2];
        float u3 = out[upper + 3];
        float l0 = out[lower];
        float l1 = out[lower + 1];
        float l2 = out[lower + 2];
        float l3 = out[lower + 3];
        int upperRow = a.x.offset + row * Geometry.LEFT_STRIDE;
        int lowerRow = upperRow + Geometry.LEFT_STRIDE;
        int at = a.y.offset + column / width * a.y.stride + column % width;
        for (int k = 0; k < a.depth; k++, at += width) {
            float u = x[upperRow + k];
            float l = x[lowerRow + k];
            u0 += u * y[at];
            l0 += l * y[at];
            u1 += u * y[at + 1];
            l1 += l * y[at + 1];
            u2 += u * y[at + 2];
            l2 += l * y[at + 2];
            u3 += u * y[at + 3];
            l3 += l * y[at + 3];
        }
        out[upper] = u0;
        out[upper + 1] = u1;
        out[upper + 2] = u2;
        out[upper + 3] = u3;
        out[lower] = l0;
        out[lower + 1] = l1;
        out[lower + 2] = l2;
        out[lower + 3] = l3;
    }

    private static void convolve(Arguments a) {
        float[] out = a.out.floats;
        float[] x = a.x.floats;
        float[] y = a.y.floats;
        for (int row = 0; row < a.rows; row++) {
            int outAt = a.out.offset + row * a.out.stride;
            System.arraycopy(a.z.floats, a.z.offset, out, outAt, a.columns);
            for (int tap = 0; tap < a.depth; tap++) {
                int xAt = a.x.offset + row * a.x.stride + a.offsets[2 * tap];
                int yAt = a.y.offset + a.offsets[2 * tap + 1];
                for (int i = 0; i < a.columns; i++) {
                    out[outAt + i] += x[xAt + i] * y[yAt + i];
                }
            }
        }
    }

    private static Kernel pooling(Scalars.Function function) {
        return a -> {
            float[] out = a.out.floats;
            float[] x = a.x.floats;
            for (int row = 0; row < a.rows; row++) {
                int outAt = a.out.offset + row * a.out.stride;
                System.arraycopy(a.z.floats, a.z.offset, out, outAt, a.columns);
                for (int tap = 0; tap < a.depth; tap++) {
                    int xAt = a.x.offset + row * a.x.stride + a.offsets[2 * tap];
                    for (int i = 0; i < a.columns; i++) {
                        out[outAt + i] = function.apply(out[outAt + i], x[xAt + i], 0);
                    }
                }
            }
        };
    }

    private static Kernel folding(Scalars.Function function) {
        return a -> {
            for (int row = 0; row < a.rows; row++) {
                int at = a.x.offset + row * a.x.stride;
                float result = a.scalar;
                for (int i = 0; i < a.columns; i++) {
                    result = function.apply(result, a.x.floats[at + i], 0);
                }
                a.out.floats[a.out.offset + row * a.out.stride] = result;
            }
        };
    }

    private static void softmax(Arguments a) {
        float[] out = a.out.floats;
        float[] x = a.x.floats;
        for (int row = 0; row < a.rows; row++) {
            int outAt = a.out.offset + row * a.out.stride;
            int xAt = a.x.offset + row * a.x.stride;
            float largest = Float.NEGATIVE_INFINITY;
            for (int i = 0; i < a.columns; i++) {
                largest = Math.max(largest, x[xAt + i]);
            }
            double sum = 0;
            for (int i = 0; i < a.columns; i++) {
                out[outAt + i] = (float) Math.exp(x[xAt + i] - largest);
                sum += out[outAt + i];
            }
            float scale = (float) (1 / sum);
            for (int i = 0; i < a.columns; i++) {
                out[outAt + i] *= scale;
            }
        }
    }

    private static void normalise(Arguments a) {
        float[] x = a.x.floats;
        for (int row = 0; row < a.rows; row++) {
            int outAt = a.out.offset + row * a.out.stride;
            int xAt = a.x.offset + row * a.x.stride;
            double sum = 0;
            for (int i = 0; i < a.columns; i++) {
                sum += x[xAt + i];
            }
            float mean = a.centred ? (float) (sum / a.columns) : 0;
            double squares = 0;
            for (int i = 0; i < a.columns; i++) {
                squares += (x[xAt + i] - mean) * (x[xAt + i] - mean);
            }
            float scale = (float) (1 / Math.sqrt(squares / a.columns + a.scalar));
            for (int i = 0; i < a.columns; i++) {
                a.out.floats[outAt + i] =
                        (x[xAt + i] - mean) * scale * a.y.floats[a.y.offset + i] + a.z.floats[a.z.offset + i];
            }
        }
    }
}
