package dev.tensite.bench.serve;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.tensite.ElementType;
import dev.tensite.TensiteException;
import dev.tensite.Tensor;
import dev.tensite.TensorType;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A client of the Open Inference Protocol that shares no code with the server, and never sends a request twice. */
public final class Client implements AutoCloseable {
    public static final String JSON_LENGTH = "Inference-Header-Content-Length";

    private static final Duration PATIENCE = Duration.ofMinutes(3);
    private static final Duration POLL = Duration.ofMillis(100);

    private final URI address;
    private final List<String> headers;
    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .executor(Runnable::run)
            .build();

    /** A response. */
    public record Reply(HttpResponse<byte[]> response) {
        public int status() {
            return response.statusCode();
        }

        public String header(String name) {
            return response.headers().firstValue(name).orElse("");
        }

        public String text() {
            return new String(response.body(), 0, jsonLength(), StandardCharsets.UTF_8);
        }

        public JsonObject json() {
            return JsonParser.parseString(text()).getAsJsonObject();
        }

        /** What follows the JSON, as floats. */
        public Tensor floats() {
            int length = response.body().length - jsonLength();
            return Tensor.copyOf(
                    TensorType.of(ElementType.FLOAT32, length / Float.BYTES),
                    ByteBuffer.wrap(response.body(), jsonLength(), length).order(ByteOrder.LITTLE_ENDIAN));
        }

        private int jsonLength() {
            return (int) response.headers().firstValueAsLong(JSON_LENGTH).orElse(response.body().length);
        }
    }

    /** Something that a server is expected to come to. */
    public interface Condition {
        boolean holds() throws IOException, InterruptedException;
    }

    /** Creates a client that sends the headers, given as names and values in turn, with every request. */
    public Client(URI address, String... headers) {
        this.address = address;
        this.headers = List.of(headers);
    }

    public static void await(String what, Condition condition) throws IOException, InterruptedException {
        for (long end = System.nanoTime() + PATIENCE.toNanos(); !condition.holds(); Thread.sleep(POLL)) {
            if (System.nanoTime() - end > 0) {
                throw new TensiteException("gave up waiting until " + what);
            }
        }
    }

    public HttpRequest.Builder to(String path, String... moreHeaders) {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(address.resolve(path)).timeout(PATIENCE);
        String[] all = Stream.concat(headers.stream(), Stream.of(moreHeaders)).toArray(String[]::new);
        return all.length == 0 ? request : request.headers(all);
    }

    public Reply send(HttpRequest request) throws IOException, InterruptedException {
        return new Reply(http.send(request, HttpResponse.BodyHandlers.ofByteArray()));
    }

    public Reply get(String path) throws IOException, InterruptedException {
        return send(to(path).build());
    }

    public Reply post(String path, byte[] body, String... moreHeaders) throws IOException, InterruptedException {
        return send(to(path, moreHeaders)
                .POST(HttpRequest.BodyPublishers.ofByteArray(body))
                .build());
    }

    /** A request with int64 or float32 inputs, in binary both ways. It can be sent many times. */
    public HttpRequest binary(String model, Map<String, Tensor> inputs) {
        Payload payload = encode(inputs);
        return to("/v2/models/" + model + "/infer", JSON_LENGTH, Integer.toString(payload.jsonLength()))
                .POST(HttpRequest.BodyPublishers.ofByteArray(payload.body().toByteArray()))
                .build();
    }

    record Payload(ByteArrayOutputStream body, int jsonLength) {}

    static Payload encode(Map<String, Tensor> inputs) {
        JsonArray described = new JsonArray();
        ByteArrayOutputStream elements = new ByteArrayOutputStream();
        inputs.forEach((name, tensor) -> {
            ByteBuffer bytes =
                    ByteBuffer.allocate((int) tensor.type().byteSize()).order(ByteOrder.LITTLE_ENDIAN);
            tensor.copyTo(bytes);
            elements.writeBytes(bytes.array());
            JsonObject input = JsonParser.parseString("{\"shape\":%s,\"parameters\":{\"binary_data_size\":%s}}"
                            .formatted(Arrays.toString(tensor.shape()), bytes.capacity()))
                    .getAsJsonObject();
            input.addProperty("name", name);
            input.addProperty("datatype", tensor.elementType() == ElementType.INT64 ? "INT64" : "FP32");
            described.add(input);
        });
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        body.writeBytes(("{\"parameters\":{\"binary_data_output\":true},\"inputs\":" + described + "}")
                .getBytes(StandardCharsets.UTF_8));
        int jsonLength = body.size();
        body.writeBytes(elements.toByteArray());
        return new Payload(body, jsonLength);
    }

    /** The value of a series, named as the scrape spells it; 0 if there is none. */
    public double metric(String series) throws IOException, InterruptedException {
        return get("/metrics")
                .text()
                .lines()
                .filter(line -> line.startsWith(series + " "))
                .mapToDouble(line -> Double.parseDouble(line.substring(series.length())))
                .sum();
    }

    @Override
    public void close() {
        http.shutdownNow();
    }
}
