package dev.tensite.server.protocol;

import com.google.gson.stream.JsonWriter;
import dev.tensite.Result;
import dev.tensite.Route;
import dev.tensite.Tensor;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The answer to a request for inference.
 *
 * @param leg who answered the call's last program
 * @param binary the outputs that follow the JSON
 */
public record InferResponse(
        String model,
        String version,
        @Nullable String id,
        Route.Leg leg,
        Map<String, Tensor> outputs,
        Set<String> binary) {

    public static InferResponse to(InferRequest request, String model, String version, Result result) {
        Set<String> binary =
                result.names().stream().filter(request::wantsBinary).collect(Collectors.toSet());
        return new InferResponse(
                model, version, request.id(), result.route().legs().getLast(), result.asMap(), binary);
    }

    /** The size of all outputs in memory. */
    public long tensorBytes() {
        return bytesOf(outputs.keySet());
    }

    /** The length of what follows the JSON. */
    public long binaryBytes() {
        return bytesOf(binary);
    }

    private long bytesOf(Set<String> names) {
        return outputs.entrySet().stream()
                .filter(output -> names.contains(output.getKey()))
                .mapToLong(output -> output.getValue().type().byteSize())
                .sum();
    }

    /** Writes the JSON and closes the stream. */
    public void writeJson(OutputStream target) throws IOException {
        try (Writer text = new BufferedWriter(new OutputStreamWriter(target, StandardCharsets.UTF_8))) {
            JsonWriter json = new JsonWriter(text);
            json.beginObject()
                    .name("model_name")
                    .value(model)
                    .name("model_version")
                    .value(version);
            if (id != null) {
                json.name("id").value(id);
            }
            json.name("parameters").beginObject();
            json.name("site").value(leg.site()).name("revision").value(leg.revision());
            json.name("generation").value(leg.generation());
            json.name("decision").value(leg.decision()).name("reason").value(leg.reason());
            json.endObject().name("outputs").beginArray();
            for (Map.Entry<String, Tensor> output : outputs.entrySet()) {
                writeOutput(json, output.getKey(), output.getValue());
            }
            json.endArray().endObject();
        }
    }

    private void writeOutput(JsonWriter json, String name, Tensor tensor) throws IOException {
        json.beginObject().name("name").value(name);
        json.name("datatype").value(Datatype.of(tensor.elementType()).name());
        json.name("shape").beginArray();
        for (int extent : tensor.shape()) {
            json.value(extent);
        }
        json.endArray();
        if (binary.contains(name)) {
            json.name("parameters").beginObject();
            json.name("binary_data_size").value(tensor.type().byteSize()).endObject();
        } else {
            JsonElements.write(tensor, json.name("data"));
        }
        json.endObject();
    }

    public void writeBinary(OutputStream target) throws IOException {
        for (Map.Entry<String, Tensor> output : outputs.entrySet()) {
            if (binary.contains(output.getKey())) {
                BinaryElements.write(output.getValue(), target);
            }
        }
    }
}
