package dev.tensite.gpucheck.networks;

import dev.tensite.Tensor;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;

/**
 * A residual network of bottleneck blocks, with its batch norms folded into biases.
 *
 * @param stages the number of blocks at each resolution
 * @param width the channels of the stem
 * @param side of the square image
 */
public record ResNet(List<Integer> stages, int width, int classes, int side) {
    public static final ResNet FIFTY = new ResNet(List.of(3, 4, 6, 3), 64, 1000, 224);
    public static final ResNet SMALL = new ResNet(List.of(2, 1), 4, 10, 16);

    public Network build() {
        var graph = new GraphWriter();
        String x = graph.node(
                "MaxPool", graph.node("Relu", convolution(graph, "stem", graph.input("image"), 3, width, 7, 2)));
        window(graph, 3, 2);
        int channels = width;
        for (int stage = 0; stage < stages.size(); stage++) {
            int narrow = width << stage;
            for (int block = 0; block < stages.get(stage); block++) {
                String name = stage + "." + block;
                int stride = stage > 0 && block == 0 ? 2 : 1;
                String y = graph.node("Relu", convolution(graph, name + ".a", x, channels, narrow, 1, 1));
                y = graph.node("Relu", convolution(graph, name + ".b", y, narrow, narrow, 3, stride));
                y = convolution(graph, name + ".c", y, narrow, 4 * narrow, 1, 1);
                String shortcut =
                        block == 0 ? convolution(graph, name + ".shortcut", x, channels, 4 * narrow, 1, stride) : x;
                x = graph.node("Relu", graph.node("Add", y, shortcut));
                channels = 4 * narrow;
            }
        }
        String pooled = graph.node("Flatten", graph.node("GlobalAveragePool", x));
        String weight = graph.weight("classifier.weight", 0, 1 / Math.sqrt(channels), channels, classes);
        return graph.giving(graph.node("Gemm", pooled, weight, graph.weight("classifier.bias", 0, 0.1, classes)));
    }

    public SequencedMap<String, Tensor> inputs(int batch) {
        return new LinkedHashMap<>(Map.of("image", Seeded.floats(batch, 0, 1, batch, 3, side, side)));
    }

    private static String convolution(
            GraphWriter graph, String name, String x, int from, int to, int size, int stride) {
        String weight =
                graph.weight(name + ".weight", 0, 1 / Math.sqrt((double) from * size * size), to, from, size, size);
        String result = graph.node("Conv", x, weight, graph.weight(name + ".bias", 0, 0.1, to));
        window(graph, size, stride);
        return result;
    }

    private static void window(GraphWriter graph, int size, int stride) {
        int pad = size / 2;
        graph.attribute("kernel_shape", size, size);
        graph.attribute("strides", stride, stride);
        graph.attribute("pads", pad, pad, pad, pad);
    }
}
