package dev.tensite.cpu.simd;

import dev.tensite.cpu.kernel.Arguments;
import dev.tensite.cpu.kernel.Geometry;
import dev.tensite.cpu.kernel.Kernel;
import dev.tensite.cpu.kernel.KernelSpec;
import dev.tensite.cpu.kernel.Template;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorSpecies;

/**
 * The {@link Template} of {@link KernelSpec.Tile}, for up to six rows of four vectors. Accumulators must be locals to
 * stay in registers, and helpers would not all be inlined, so the tile is written out; the compiler drops what the
 * constants rule out.
 */
final class VectorTile implements Kernel {
    private static final VectorSpecies<Float> S = VectorKernels.SPECIES;
    private static final int LANES = S.length();
    private static final KernelSpec.Tile SPEC = Template.constant(MethodHandles.lookup(), KernelSpec.Tile.class);
    private static final int ROWS = SPEC.rows();
    private static final int VECTORS = SPEC.vectors();
    private static final int WIDTH = VECTORS * LANES;
    private static final int NEXT_ROW = Geometry.LEFT_STRIDE;
    private static final boolean FETCHES = SPEC.fetches();
    private static final int FETCH_STEP = Geometry.fetchStep(WIDTH);

    /**
     * With 16 registers a tile leaves four for operands. The compiler would load all factors first and spill
     * accumulators, at half the speed; a load fence stops that, and on x86 is no instruction.
     */
    private static final boolean FENCED = Geometry.of(LANES).tileVectors() <= 2;

    /** Narrow tiles take two terms a trip, since counting would be a quarter of their instructions. */
    private static final int TERMS = FENCED ? 2 : 1;

    @Override
    public void run(Arguments a) {
        float[] x = a.x.floats;
        float[] y = a.y.floats;
        float[] out = a.out.floats;
        int row0 = a.out.offset;
        int row1 = row0 + a.out.stride;
        int row2 = row1 + a.out.stride;
        int row3 = row2 + a.out.stride;
        int row4 = row3 + a.out.stride;
        int row5 = row4 + a.out.stride;
        int columns = a.columns;
        int first = a.x.offset;
        int end = first + a.depth;
        // The inner loop counts positions in x, and those in y follow from them. A product that overflows cancels out.
        int panel = a.y.offset - first * WIDTH;
        int ahead = a.ahead - first * FETCH_STEP;
        int gap = a.depth * WIDTH / 3;

        // A tile's bounds checks cost as much as twenty terms. With the panels in a loop, most are made once for all.
        for (int column = 0; column < columns; column += WIDTH) {
            FloatVector c00 = FloatVector.fromArray(S, out, row0 + column);
            FloatVector c01 = VECTORS > 1 ? FloatVector.fromArray(S, out, row0 + column + LANES) : c00;
            FloatVector c02 = VECTORS > 2 ? FloatVector.fromArray(S, out, row0 + column + 2 * LANES) : c00;
            FloatVector c03 = VECTORS > 3 ? FloatVector.fromArray(S, out, row0 + column + 3 * LANES) : c00;
            FloatVector c10 = FloatVector.fromArray(S, out, row1 + column);
            FloatVector c11 = VECTORS > 1 ? FloatVector.fromArray(S, out, row1 + column + LANES) : c00;
            FloatVector c12 = VECTORS > 2 ? FloatVector.fromArray(S, out, row1 + column + 2 * LANES) : c00;
            FloatVector c13 = VECTORS > 3 ? FloatVector.fromArray(S, out, row1 + column + 3 * LANES) : c00;
            FloatVector c20 = ROWS > 2 ? FloatVector.fromArray(S, out, row2 + column) : c00;
            FloatVector c21 = ROWS > 2 && VECTORS > 1 ? FloatVector.fromArray(S, out, row2 + column + LANES) : c00;
            FloatVector c22 = ROWS > 2 && VECTORS > 2 ? FloatVector.fromArray(S, out, row2 + column + 2 * LANES) : c00;
            FloatVector c23 = ROWS > 2 && VECTORS > 3 ? FloatVector.fromArray(S, out, row2 + column + 3 * LANES) : c00;
            FloatVector c30 = ROWS > 2 ? FloatVector.fromArray(S, out, row3 + column) : c00;
            FloatVector c31 = ROWS > 2 && VECTORS > 1 ? FloatVector.fromArray(S, out, row3 + column + LANES) : c00;
            FloatVector c32 = ROWS > 2 && VECTORS > 2 ? FloatVector.fromArray(S, out, row3 + column + 2 * LANES) : c00;
            FloatVector c33 = ROWS > 2 && VECTORS > 3 ? FloatVector.fromArray(S, out, row3 + column + 3 * LANES) : c00;
            FloatVector c40 = ROWS > 4 ? FloatVector.fromArray(S, out, row4 + column) : c00;
            FloatVector c41 = ROWS > 4 && VECTORS > 1 ? FloatVector.fromArray(S, out, row4 + column + LANES) : c00;
            FloatVector c42 = ROWS > 4 && VECTORS > 2 ? FloatVector.fromArray(S, out, row4 + column + 2 * LANES) : c00;
            FloatVector c43 = ROWS > 4 && VECTORS > 3 ? FloatVector.fromArray(S, out, row4 + column + 3 * LANES) : c00;
            FloatVector c50 = ROWS > 4 ? FloatVector.fromArray(S, out, row5 + column) : c00;
            FloatVector c51 = ROWS > 4 && VECTORS > 1 ? FloatVector.fromArray(S, out, row5 + column + LANES) : c00;
            FloatVector c52 = ROWS > 4 && VECTORS > 2 ? FloatVector.fromArray(S, out, row5 + column + 2 * LANES) : c00;
            FloatVector c53 = ROWS > 4 && VECTORS > 3 ? FloatVector.fromArray(S, out, row5 + column + 3 * LANES) : c00;

            int touched = 0;
            for (int k = first; k < end; k += TERMS) {
                if (FETCHES) {
                    // Java has no prefetch instruction, but a load whose result nothing waits for comes close.
                    int next = ahead + k * FETCH_STEP;
                    touched |= Float.floatToRawIntBits(y[next]);
                    touched |= Float.floatToRawIntBits(y[next + gap]);
                    touched |= Float.floatToRawIntBits(y[next + 2 * gap]);
                }
                int at = panel + k * WIDTH;
                FloatVector y0 = FloatVector.fromArray(S, y, at);
                FloatVector y1 = VECTORS > 1 ? FloatVector.fromArray(S, y, at + LANES) : y0;
                FloatVector y2 = VECTORS > 2 ? FloatVector.fromArray(S, y, at + 2 * LANES) : y0;
                FloatVector y3 = VECTORS > 3 ? FloatVector.fromArray(S, y, at + 3 * LANES) : y0;
                if (FENCED) {
                    VarHandle.loadLoadFence();
                }
                FloatVector factor = FloatVector.broadcast(S, x[k]);
                c00 = factor.fma(y0, c00);
                c01 = VECTORS > 1 ? factor.fma(y1, c01) : c01;
                c02 = VECTORS > 2 ? factor.fma(y2, c02) : c02;
                c03 = VECTORS > 3 ? factor.fma(y3, c03) : c03;
                factor = FloatVector.broadcast(S, x[k + NEXT_ROW]);
                c10 = factor.fma(y0, c10);
                c11 = VECTORS > 1 ? factor.fma(y1, c11) : c11;
                c12 = VECTORS > 2 ? factor.fma(y2, c12) : c12;
                c13 = VECTORS > 3 ? factor.fma(y3, c13) : c13;
                if (ROWS > 2) {
                    factor = FloatVector.broadcast(S, x[k + 2 * NEXT_ROW]);
                    c20 = factor.fma(y0, c20);
                    c21 = VECTORS > 1 ? factor.fma(y1, c21) : c21;
                    c22 = VECTORS > 2 ? factor.fma(y2, c22) : c22;
                    c23 = VECTORS > 3 ? factor.fma(y3, c23) : c23;
                    factor = FloatVector.broadcast(S, x[k + 3 * NEXT_ROW]);
                    c30 = factor.fma(y0, c30);
                    c31 = VECTORS > 1 ? factor.fma(y1, c31) : c31;
                    c32 = VECTORS > 2 ? factor.fma(y2, c32) : c32;
                    c33 = VECTORS > 3 ? factor.fma(y3, c33) : c33;
                }
                if (ROWS > 4) {
                    factor = FloatVector.broadcast(S, x[k + 4 * NEXT_ROW]);
                    c40 = factor.fma(y0, c40);
                    c41 = VECTORS > 1 ? factor.fma(y1, c41) : c41;
                    c42 = VECTORS > 2 ? factor.fma(y2, c42) : c42;
                    c43 = VECTORS > 3 ? factor.fma(y3, c43) : c43;
                    factor = FloatVector.broadcast(S, x[k + 5 * NEXT_ROW]);
                    c50 = factor.fma(y0, c50);
                    c51 = VECTORS > 1 ? factor.fma(y1, c51) : c51;
                    c52 = VECTORS > 2 ? factor.fma(y2, c52) : c52;
                    c53 = VECTORS > 3 ? factor.fma(y3, c53) : c53;
                }
                if (TERMS > 1) {
                    VarHandle.loadLoadFence();
                    y0 = FloatVector.fromArray(S, y, at + WIDTH);
                    y1 = VECTORS > 1 ? FloatVector.fromArray(S, y, at + WIDTH + LANES) : y0;
                    VarHandle.loadLoadFence();
                    factor = FloatVector.broadcast(S, x[k + 1]);
                    c00 = factor.fma(y0, c00);
                    c01 = VECTORS > 1 ? factor.fma(y1, c01) : c01;
                    factor = FloatVector.broadcast(S, x[k + 1 + NEXT_ROW]);
                    c10 = factor.fma(y0, c10);
                    c11 = VECTORS > 1 ? factor.fma(y1, c11) : c11;
                    if (ROWS > 2) {
                        factor = FloatVector.broadcast(S, x[k + 1 + 2 * NEXT_ROW]);
                        c20 = factor.fma(y0, c20);
                        c21 = VECTORS > 1 ? factor.fma(y1, c21) : c21;
                        factor = FloatVector.broadcast(S, x[k + 1 + 3 * NEXT_ROW]);
                        c30 = factor.fma(y0, c30);
                        c31 = VECTORS > 1 ? factor.fma(y1, c31) : c31;
                    }
                    if (ROWS > 4) {
                        factor = FloatVector.broadcast(S, x[k + 1 + 4 * NEXT_ROW]);
                        c40 = factor.fma(y0, c40);
                        c41 = VECTORS > 1 ? factor.fma(y1, c41) : c41;
                        factor = FloatVector.broadcast(S, x[k + 1 + 5 * NEXT_ROW]);
                        c50 = factor.fma(y0, c50);
                        c51 = VECTORS > 1 ? factor.fma(y1, c51) : c51;
                    }
                }
            }
            if (FETCHES) {
                a.touched = touched;
                ahead += a.y.stride;
            }
            panel += a.y.stride;

            c00.intoArray(out, row0 + column);
            c10.intoArray(out, row1 + column);
            if (VECTORS > 1) {
                c01.intoArray(out, row0 + column + LANES);
                c11.intoArray(out, row1 + column + LANES);
            }
            if (VECTORS > 2) {
                c02.intoArray(out, row0 + column + 2 * LANES);
                c12.intoArray(out, row1 + column + 2 * LANES);
            }
            if (VECTORS > 3) {
                c03.intoArray(out, row0 + column + 3 * LANES);
                c13.intoArray(out, row1 + column + 3 * LANES);
            }
            if (ROWS > 2) {
                c20.intoArray(out, row2 + column);
                c30.intoArray(out, row3 + column);
            }
            if (ROWS > 2 && VECTORS > 1) {
                c21.intoArray(out, row2 + column + LANES);
                c31.intoArray(out, row3 + column + LANES);
            }
            if (ROWS > 2 && VECTORS > 2) {
                c22.intoArray(out, row2 + column + 2 * LANES);
                c32.intoArray(out, row3 + column + 2 * LANES);
            }
            if (ROWS > 2 && VECTORS > 3) {
                c23.intoArray(out, row2 + column + 3 * LANES);
                c33.intoArray(out, row3 + column + 3 * LANES);
            }
            if (ROWS > 4) {
                c40.intoArray(out, row4 + column);
                c50.intoArray(out, row5 + column);
            }
            if (ROWS > 4 && VECTORS > 1) {
                c41.intoArray(out, row4 + column + LANES);
                c51.intoArray(out, row5 + column + LANES);
            }
            if (ROWS > 4 && VECTORS > 2) {
                c42.intoArray(out, row4 + column + 2 * LANES);
                c52.intoArray(out, row5 + column + 2 * LANES);
            }
            if (ROWS > 4 && VECTORS > 3) {
                c43.intoArray(out, row4 + column + 3 * LANES);
                c53.intoArray(out, row5 + column + 3 * LANES);
            }
        }
    }
}
