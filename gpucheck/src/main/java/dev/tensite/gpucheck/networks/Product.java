package dev.tensite.gpucheck.networks;

import dev.tensite.Tensor;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SequencedMap;

/** The product of an input with a square matrix of weights. */
public record Product(int size) {
    public static final String INPUT = "a";
    public static final String WEIGHT = "b";

    public Network build() {
        var graph = new GraphWriter();
        return graph.giving(
                graph.node("MatMul", graph.input(INPUT), graph.weight(WEIGHT, 0, 1 / Math.sqrt(size), size, size)));
    }

    public SequencedMap<String, Tensor> inputs(int rows) {
        return new LinkedHashMap<>(Map.of(INPUT, Seeded.floats(rows, 0, 1, rows, size)));
    }
}
