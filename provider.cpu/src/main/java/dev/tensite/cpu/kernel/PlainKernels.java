package dev.tensite.cpu.kernel;

import java.lang.invoke.MethodHandles;
import java.util.Arrays;

/** Every kernel on plain loops: for the first calls, and for JVMs that cannot compile vector code. */
final class PlainKernels {
    private static final String MAPPING = PlainMapping.class.getName().replace('.', '/');

    private PlainKernels() {}

    static Kernel create(KernelSpec spec, Geometry geometry) {
        return switch (spec) {
            case KernelSpec.Mapping mapping ->
                Template.instantiate(MethodHandles.lookup(), Template.codeOf(MAPPING), mapping);
            case KernelSpec.Quantise _ -> PlainKernels::quantise;
            case KernelSpec.Fill _ -> PlainKernels::fill;
            case KernelSpec.Transpose _ -> PlainKernels::transpose;
            case KernelSpec.Blend _ -> PlainWindows::blend;
            case KernelSpec.Strip strip -> a -> copy(a, strip.vectors() * geometry.lanes());
            case KernelSpec.Tile tile -> new PlainTile(tile.vectors() * geometry.lanes(), geometry.streams());
            case KernelSpec.Direct direct -> new PlainDirect(direct, geometry.lanes());
            case KernelSpec.Filter filter -> PlainWindows.filter(filter);
            case KernelSpec.Spread _ -> PlainWindows::spread;
            case KernelSpec.Collect _ -> PlainWindows::collect;
            case KernelSpec.Taps taps when taps.op() == MapOp.MULTIPLY_ADD -> PlainWindows::convolve;
            case KernelSpec.Taps taps -> PlainWindows.pooling(Scalars.of(taps.op()));
            case KernelSpec.RowFold fold -> folding(Scalars.of(fold.op()));
            case KernelSpec.Peak _ -> PlainKernels::peak;
            case KernelSpec.RowSoftmax _ -> PlainKernels::softmax;
            case KernelSpec.RowScale _ -> PlainKernels::scale;
            case KernelSpec.RowNorm _ -> PlainKernels::normalise;
        };
    }

    private static void copy(Arguments a, int length) {
        for (int row = 0; row < a.rows; row++) {
            int to = a.out.offset + row * a.out.stride;
            System.arraycopy(a.x.floats, a.x.offset + row * a.x.stride, a.out.floats, to, length);
        }
    }

    private static void transpose(Arguments a) {
        for (int column = 0; column < a.columns; column++) {
            for (int row = 0; row < a.rows; row++) {
                a.out.floats[a.out.offset + row * a.out.stride + column] =
                        a.x.floats[a.x.offset + column * a.x.stride + row];
            }
        }
    }

    private static void fill(Arguments a) {
        for (int row = 0; row < a.rows; row++) {
            int to = a.out.offset + row * a.out.stride;
            Arrays.fill(a.out.floats, to, to + a.columns, a.x.floats[a.x.offset + row * a.x.stride]);
        }
    }

    private static void quantise(Arguments a) {
        float[] y = a.y.floats;
        int at = a.y.offset;
        for (int row = 0; row < a.rows; row++) {
            for (int i = 0; i < a.columns; i++) {
                float steps = a.x.floats[a.x.offset + row * a.x.stride + i] / y[at];
                float whole = (float) Math.rint(Math.clamp(steps, y[at + 1], y[at + 2])) + y[at + 3];
                a.out.floats[a.out.offset + row * a.out.stride + i] =
                        Float.isNaN(steps) ? y[at + 5] : whole * y[at + 4];
            }
        }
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

    private static void peak(Arguments a) {
        int largest = 0;
        for (int row = 0; row < a.rows; row++) {
            int at = a.x.offset + row * a.x.stride;
            for (int i = 0; i < a.columns; i++) {
                largest = Math.max(largest, Float.floatToRawIntBits(a.x.floats[at + i]) & Integer.MAX_VALUE);
            }
        }
        a.scalar = Float.intBitsToFloat(largest);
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
            a.z.floats[a.z.offset + row] = (float) (1 / sum);
        }
    }

    private static void scale(Arguments a) {
        for (int row = 0; row < a.rows; row++) {
            int at = a.out.offset + row * a.out.stride;
            for (int i = 0; i < a.columns; i++) {
                a.out.floats[at + i] *= a.z.floats[a.z.offset + row];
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
