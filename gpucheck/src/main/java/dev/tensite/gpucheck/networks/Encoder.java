package dev.tensite.gpucheck.networks;

import dev.tensite.Tensor;
import java.util.LinkedHashMap;
import java.util.SequencedMap;
import java.util.SplittableRandom;

/** A BERT encoder with embeddings and a mask, in the operators that exporters write. */
public record Encoder(int layers, int width, int heads, int vocabulary) {
    public static final Encoder MINILM = new Encoder(6, 384, 12, 30_522);
    public static final Encoder SMALL = new Encoder(1, 32, 2, 100);

    private static final int POSITIONS = 512;

    public Network build() {
        var graph = new GraphWriter();
        String ids = graph.input("ids");
        String length = graph.node("Gather", graph.node("Shape", ids), graph.longs(1));
        String positions =
                graph.node("Slice", graph.weight("positions", 0, 1, POSITIONS, width), graph.longs(0), length);
        String words = graph.node("Gather", graph.weight("words", 0, 1, vocabulary, width), ids);
        String x = norm(graph, "norm", graph.node("Add", words, positions));
        String masked =
                graph.node("Sub", scalar(graph, 1), graph.node("Unsqueeze", graph.input("mask"), graph.longs(1, 2)));
        String bias = graph.node("Mul", masked, scalar(graph, -10_000));
        for (int layer = 0; layer < layers; layer++) {
            String attended = linear(graph, layer + ".out", attention(graph, layer, x, bias), width, width);
            x = norm(graph, layer + ".norm1", graph.node("Add", attended, x));
            String wide = gelu(graph, linear(graph, layer + ".up", x, width, 4 * width));
            x = norm(
                    graph,
                    layer + ".norm2",
                    graph.node("Add", linear(graph, layer + ".down", wide, 4 * width, width), x));
        }
        return graph.giving(x);
    }

    /** Sentences whose last eighth is padding. */
    public SequencedMap<String, Tensor> inputs(long seed, int batch, int length) {
        var mask = new float[batch * length];
        for (int i = 0; i < mask.length; i++) {
            mask[i] = i % length < length - length / 8 ? 1 : 0;
        }
        SequencedMap<String, Tensor> inputs = new LinkedHashMap<>();
        inputs.put(
                "ids",
                Tensor.of(
                        new SplittableRandom(seed)
                                .longs(mask.length, 0, vocabulary)
                                .toArray(),
                        batch,
                        length));
        inputs.put("mask", Tensor.of(mask, batch, length));
        return inputs;
    }

    private String attention(GraphWriter graph, int layer, String x, String bias) {
        String queries = split(graph, layer + ".query", x, 0, 2, 1, 3);
        String keys = split(graph, layer + ".key", x, 0, 2, 3, 1);
        String values = split(graph, layer + ".value", x, 0, 2, 1, 3);
        String scores = graph.node(
                "Div", graph.node("MatMul", queries, keys), scalar(graph, Math.sqrt((double) width / heads)));
        String mixed = graph.node("MatMul", graph.node("Softmax", graph.node("Add", scores, bias)), values);
        String joined = graph.node("Transpose", mixed);
        graph.attribute("perm", 0, 2, 1, 3);
        return graph.node("Reshape", joined, graph.longs(0, 0, width));
    }

    private String split(GraphWriter graph, String name, String x, long... order) {
        String byHead =
                graph.node("Reshape", linear(graph, name, x, width, width), graph.longs(0, 0, heads, width / heads));
        String result = graph.node("Transpose", byHead);
        graph.attribute("perm", order);
        return result;
    }

    private String norm(GraphWriter graph, String name, String x) {
        return graph.node(
                "LayerNormalization",
                x,
                graph.weight(name + ".weight", 1, 0.1, width),
                graph.weight(name + ".bias", 0, 0.1, width));
    }

    private static String linear(GraphWriter graph, String name, String x, int from, int to) {
        String product = graph.node("MatMul", x, graph.weight(name + ".weight", 0, 1 / Math.sqrt(from), from, to));
        return graph.node("Add", product, graph.weight(name + ".bias", 0, 0.1, to));
    }

    private static String gelu(GraphWriter graph, String x) {
        String gate = graph.node(
                "Add", graph.node("Erf", graph.node("Div", x, scalar(graph, Math.sqrt(2)))), scalar(graph, 1));
        return graph.node("Mul", graph.node("Mul", x, gate), scalar(graph, 0.5));
    }

    private static String scalar(GraphWriter graph, double value) {
        return graph.constant(Tensor.scalar((float) value));
    }
}
