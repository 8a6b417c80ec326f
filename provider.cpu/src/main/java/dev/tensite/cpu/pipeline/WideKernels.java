package dev.tensite.cpu.pipeline;

import dev.tensite.ElementType;
import dev.tensite.cpu.kernel.Block;
import dev.tensite.cpu.kernel.Kernel;
import dev.tensite.cpu.kernel.KernelSpec;
import dev.tensite.program.Elementwise.Binary;
import java.util.function.LongBinaryOperator;

/** Elementwise kernels for what floats cannot do: wide integers, doubles, and integer arithmetic that wraps. */
public final class WideKernels {
    static final Kernel COPY = a -> {
        for (int row = 0; row < a.rows; row++) {
            System.arraycopy(a.x.longs, start(a.x, row), a.out.longs, start(a.out, row), a.columns);
        }
    };

    /** The condition is a float, the rest are longs. */
    static final Kernel SELECT = a -> {
        for (int row = 0; row < a.rows; row++) {
            for (int i = 0; i < a.columns; i++) {
                Block chosen = a.x.floats[start(a.x, row) + i] == 0 ? a.z : a.y;
                a.out.longs[start(a.out, row) + i] = chosen.longs[start(chosen, row) + i];
            }
        }
    };

    @FunctionalInterface
    interface ToLong {
        long apply(float x);
    }

    @FunctionalInterface
    interface ToFloat {
        float apply(long x, long y);
    }

    private WideKernels() {}

    private static int start(Block block, int row) {
        return block.offset + row * block.stride;
    }

    /** Longs from longs. With one operand, the function gets it twice. */
    static Kernel onLongs(LongBinaryOperator function) {
        return a -> {
            long[] out = a.out.longs;
            long[] x = a.x.longs;
            long[] y = a.y.longs;
            for (int row = 0; row < a.rows; row++) {
                int outAt = start(a.out, row);
                int xAt = start(a.x, row);
                int yAt = start(a.y, row);
                for (int i = 0; i < a.columns; i++) {
                    out[outAt + i] = function.applyAsLong(x[xAt + i], y[yAt + i]);
                }
            }
        };
    }

    static Kernel widening(ToLong function) {
        return a -> {
            for (int row = 0; row < a.rows; row++) {
                int outAt = start(a.out, row);
                int xAt = start(a.x, row);
                for (int i = 0; i < a.columns; i++) {
                    a.out.longs[outAt + i] = function.apply(a.x.floats[xAt + i]);
                }
            }
        };
    }

    static Kernel narrowing(ToFloat function) {
        return a -> {
            for (int row = 0; row < a.rows; row++) {
                int outAt = start(a.out, row);
                int xAt = start(a.x, row);
                int yAt = start(a.y, row);
                for (int i = 0; i < a.columns; i++) {
                    a.out.floats[outAt + i] = function.apply(a.x.longs[xAt + i], a.y.longs[yAt + i]);
                }
            }
        };
    }

    /** As {@link KernelSpec.RowFold} for longs, of rows that are not empty. */
    public static Kernel rowFold(Binary function, ElementType type) {
        LongBinaryOperator fold = Words.binary(function, type);
        return a -> {
            for (int row = 0; row < a.rows; row++) {
                int at = start(a.x, row);
                long result = a.x.longs[at];
                for (int i = 1; i < a.columns; i++) {
                    result = fold.applyAsLong(result, a.x.longs[at + i]);
                }
                a.out.longs[start(a.out, row)] = result;
            }
        };
    }
}
