package dev.tensite.server.protocol;

import com.google.gson.FieldNamingPolicy;
import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import dev.tensite.Dimension;
import dev.tensite.Model;
import dev.tensite.Port;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The protocol's small documents. Gson writes each record's components in snake case, and leaves out null ones. */
public final class Documents {
    private static final String PLATFORM = "onnx_onnxv1";
    private static final int MAX_MESSAGE = 2000;
    private static final Gson GSON = new GsonBuilder()
            .setFieldNamingPolicy(FieldNamingPolicy.LOWER_CASE_WITH_UNDERSCORES)
            .disableHtmlEscaping()
            .create();

    private Documents() {}

    public static byte[] encode(Object document) {
        return GSON.toJson(document).getBytes(StandardCharsets.UTF_8);
    }

    /** The error body. A message may quote a request, so it is cut. */
    public record Failure(String error) {
        public Failure {
            error = error.length() > MAX_MESSAGE ? error.substring(0, MAX_MESSAGE) + "..." : error;
        }
    }

    public record ServerHealth(
            boolean live, @Nullable Boolean ready, @Nullable String error) {}

    public record ModelHealth(
            String name, boolean ready, @Nullable String error) {}

    public record ServerMetadata(String name, String version, List<String> extensions) {}

    public record ModelList(List<String> models) {}

    /** A line of Triton's repository index. */
    public record IndexEntry(
            String name,
            String version,
            String state,
            @Nullable String reason) {}

    public record ModelMetadata(
            String name, List<String> versions, String platform, List<Tensors> inputs, List<Tensors> outputs) {
        public static ModelMetadata of(Model model, String name, List<String> versions) {
            return new ModelMetadata(name, versions, PLATFORM, Tensors.of(model.inputs()), Tensors.of(model.outputs()));
        }
    }

    /** The tensors that a port takes. The protocol cannot say that a rank is open, so that reads as {@code [-1]}. */
    public record Tensors(
            String name,
            String datatype,
            List<Integer> shape,
            @Nullable Boolean optional) {
        static List<Tensors> of(List<Port> ports) {
            return ports.stream().map(Tensors::of).toList();
        }

        private static Tensors of(Port port) {
            List<Integer> shape = port.dimensions().orElse(List.of(Dimension.any())).stream()
                    .map(dimension -> dimension.extent().orElse(-1))
                    .toList();
            String datatype =
                    port.elementType().map(type -> Datatype.of(type).name()).orElse("INVALID");
            return new Tensors(port.name(), datatype, shape, port.isOptional() ? true : null);
        }
    }

    /** What Triton's clients read of a model's configuration. A batch size of 0 means that shapes are given in full. */
    public record ModelConfig(
            String name, String platform, int maxBatchSize, List<ConfigPort> input, List<ConfigPort> output) {
        public static ModelConfig of(ModelMetadata model) {
            return new ModelConfig(
                    model.name(), model.platform(), 0, ConfigPort.of(model.inputs()), ConfigPort.of(model.outputs()));
        }
    }

    public record ConfigPort(
            String name,
            String dataType,
            List<Integer> dims,
            @Nullable Boolean optional) {
        static List<ConfigPort> of(List<Tensors> ports) {
            return ports.stream()
                    .map(port -> new ConfigPort(port.name(), "TYPE_" + port.datatype(), port.shape(), port.optional()))
                    .toList();
        }
    }
}
