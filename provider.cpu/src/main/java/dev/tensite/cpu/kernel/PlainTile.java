package dev.tensite.cpu.kernel;

/** {@link KernelSpec.Tile} on plain loops, two rows by four columns at a time. */
final class PlainTile implements Kernel {

    private final int width;
    private final int streams;

    PlainTile(int width, int streams) {
        this.streams = streams;
        this.width = width;
    }

    @Override
    public void run(Arguments a) {
        for (int row = 0; row < a.rows; row += 2) {
            for (int column = 0; column < a.columns; column += 4) {
                twoByFour(a, row, Math.min(row + 1, a.rows - 1), column);
            }
        }
    }

    private void twoByFour(Arguments a, int upper, int lower, int column) {
        float[] x = a.x.floats;
        float[] y = a.y.floats;
        float u0 = 0;
        float u1 = 0;
        float u2 = 0;
        float u3 = 0;
        float l0 = 0;
        float l1 = 0;
        float l2 = 0;
        float l3 = 0;
        int upperRow = a.x.offset + upper * a.x.stride;
        int lowerRow = a.x.offset + lower * a.x.stride;
        int panel = a.y.offset + column / width * width * (a.depth / streams) + column % width;
        for (int stream = 0; stream < streams; stream++) {
            int at = panel + stream * a.gap;
            for (int k = stream; k < a.extent; k += streams, at += width) {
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
        }
        store(a, upper, column, u0, u1, u2, u3);
        if (lower != upper) {
            store(a, lower, column, l0, l1, l2, l3);
        }
    }

    private static void store(Arguments a, int row, int column, float s0, float s1, float s2, float s3) {
        store(a, row, column, s0);
        store(a, row, column + 1, s1);
        store(a, row, column + 2, s2);
        store(a, row, column + 3, s3);
    }

    private static void store(Arguments a, int row, int column, float sum) {
        float result = a.start.floats[a.start.offset + column] + sum;
        a.out.floats[a.out.offset + row * a.out.stride + column] =
                a.clamp(a.adds ? result + a.z.floats[a.z.offset + row * a.z.stride + column] : result);
    }
}
