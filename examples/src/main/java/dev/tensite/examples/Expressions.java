package dev.tensite.examples;

import dev.tensite.Formula;
import dev.tensite.Model;
import dev.tensite.Result;
import dev.tensite.Tensor;
import dev.tensite.launcher.Tensite;
import java.io.PrintStream;
import java.util.Arrays;

/** Models without a file: a lambda over tensor expressions is traced once for each input shape, and then compiled. */
public final class Expressions {
    private Expressions() {}

    public static void main(String[] arguments) {
        compute(System.out);
    }

    static void compute(PrintStream out) {
        // Tensors that a lambda captures are its weights, which a site prepares once.
        Tensor weights = Tensor.of(new float[][] {{1, -1}, {2, 0}, {0, 3}});
        Tensor bias = Tensor.of(new float[] {0.5f, -4});
        try (Tensite runtime = Tensite.start();
                Model layer = runtime.define(
                        Formula.of(x -> x.matmul(weights).add(bias).relu()));
                Model distances = runtime.define(
                        Formula.of((a, b) -> a.unsqueeze(1).sub(b).norm(-1)))) {
            Tensor oneRow = Tensor.of(new float[][] {{1, 2, 3}});
            Tensor twoRows = Tensor.of(new float[][] {{1, 0, 0}, {0, 0, 2}});
            out.println("one row:   " + rows(layer.run(oneRow)));
            out.println("two rows:  " + rows(layer.run(twoRows)));

            // Broadcasting pairs each of the points with each of the centres.
            Tensor points = Tensor.of(new float[][] {{0, 0}, {3, 4}});
            Tensor centres = Tensor.of(new float[][] {{0, 0}, {3, 0}, {6, 8}});
            out.println("distances: " + rows(distances.run(points, centres)));
        }
    }

    private static String rows(Result result) {
        return Arrays.deepToString(result.get(0).toFloatRows());
    }
}
