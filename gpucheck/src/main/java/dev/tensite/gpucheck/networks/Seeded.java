package dev.tensite.gpucheck.networks;

import dev.tensite.ElementType;
import dev.tensite.Tensor;
import dev.tensite.TensorType;
import java.util.SplittableRandom;

/** Tensors that are the same on every host. */
public final class Seeded {
    private Seeded() {}

    /** Uniform floats with this mean and standard deviation. */
    public static Tensor floats(long seed, double mean, double deviation, int... shape) {
        var random = new SplittableRandom(seed);
        var values = new float
                [Math.toIntExact(TensorType.of(ElementType.FLOAT32, shape).size())];
        double reach = Math.sqrt(3) * deviation;
        for (int i = 0; i < values.length; i++) {
            values[i] = (float) (mean + random.nextDouble(-reach, reach));
        }
        return Tensor.of(values, shape);
    }
}
