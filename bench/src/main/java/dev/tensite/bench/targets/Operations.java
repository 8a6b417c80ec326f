package dev.tensite.bench.targets;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.util.List;

/**
 * Counts a call's arithmetic from the shapes in ONNX Runtime's profile of the unoptimised graph, so that the count owes
 * nothing to either runtime's rewrites: two operations for each multiply-add of the direct algorithm, in products,
 * convolutions and recurrent layers only.
 */
final class Operations {
    private Operations() {}

    static long in(String profile) {
        return JsonParser.parseString(profile).getAsJsonArray().asList().stream()
                .map(event -> event.getAsJsonObject().getAsJsonObject("args"))
                .filter(node -> node != null && node.has("input_type_shape"))
                .mapToLong(node -> 2 * multiplyAdds(node))
                .sum();
    }

    private static long multiplyAdds(JsonObject node) {
        List<Shape> inputs = shapes(node.getAsJsonArray("input_type_shape"));
        List<Shape> outputs = shapes(node.getAsJsonArray("output_type_shape"));
        return switch (node.get("op_name").getAsString()) {
            case "MatMul", "MatMulInteger" ->
                outputs.getFirst().size() * inputs.getFirst().extents().getLast();
            // Whether or not the left operand is transposed, each of its elements meets each column.
            case "Gemm" ->
                inputs.getFirst().size() * outputs.getFirst().extents().getLast();
            case "Conv", "ConvInteger" ->
                outputs.getFirst().size() * inputs.get(1).sizeAfter(1);
            case "ConvTranspose" -> inputs.getFirst().size() * inputs.get(1).sizeAfter(1);
            case "LSTM", "GRU", "RNN" -> {
                long steps = inputs.getFirst().size() / inputs.getFirst().sizeAfter(2);
                yield steps * (inputs.get(1).size() + inputs.get(2).size());
            }
            default -> 0;
        };
    }

    /** Reads entries such as {@code {"float": [1, 128]}}. */
    private static List<Shape> shapes(JsonArray tensors) {
        return tensors.asList().stream()
                .flatMap(tensor -> tensor.getAsJsonObject().asMap().values().stream())
                .map(extents -> new Shape(extents.getAsJsonArray().asList().stream()
                        .map(JsonElement::getAsLong)
                        .toList()))
                .toList();
    }

    private record Shape(List<Long> extents) {
        long size() {
            return sizeAfter(0);
        }

        long sizeAfter(int axes) {
            return extents.stream().skip(axes).reduce(1L, Math::multiplyExact);
        }
    }
}
