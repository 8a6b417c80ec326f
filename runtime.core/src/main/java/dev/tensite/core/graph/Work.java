package dev.tensite.core.graph;

import dev.tensite.TensorType;
import dev.tensite.program.Conv;
import dev.tensite.program.Loop;
import dev.tensite.program.MatMul;
import dev.tensite.program.Operation;
import dev.tensite.program.Reduce;
import dev.tensite.program.Reshape;
import dev.tensite.program.Sort;
import dev.tensite.program.Window;
import dev.tensite.program.WindowReduce;
import java.util.List;

/** Estimates the scalar operations of a primitive. */
public final class Work {
    /** Estimates saturate here, so that two can be added without overflow. */
    public static final long MOST = 1L << 61;

    private Work() {}

    public static long of(Operation operation, List<TensorType> operands, TensorType result) {
        double size = (double) result.size();
        double work = switch (operation) {
            case MatMul _ -> 2 * size * operands.getFirst().extent(-1);
            case Conv _ ->
                2
                        * size
                        * (double) operands.get(1).size()
                        / Math.max(1, operands.get(1).extent(0));
            case WindowReduce reduce -> size * windowSize(reduce.window());
            case Reduce _, Sort _ -> (double) operands.getFirst().size();
            case Reshape _ -> 0;
            case Loop loop -> loop.trips() * (double) loop.body().work();
            default -> size;
        };
        return Math.min((long) work, MOST);
    }

    private static double windowSize(Window window) {
        double size = 1;
        for (int extent : window.size().toArray()) {
            size *= extent;
        }
        return size;
    }
}
