package dev.tensite.itest;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import dev.tensite.Tensor;
import dev.tensite.bench.MiniLm;
import dev.tensite.bench.Peer;
import dev.tensite.bench.serve.Client;
import dev.tensite.bench.serve.Client.Reply;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.ConnectException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpRequest;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** One {@code tensite serve} process with a heap of 512 MB and a token. The last test stops it. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ServeTest {
    static final String INFER = "/v2/models/add/infer";
    static final String SUM = request("[1,2]", "[[1,2]]");

    private static final String TOKEN = "Bearer open-sesame";
    private static final String HELD = "tensite_request_memory_bytes";

    private Path folder;
    private JavaProcess java;
    private Process process;
    private URI address;
    private Client client;

    static String request(String shape, String data) {
        String tensor = "\"datatype\":\"FP32\",\"shape\":" + shape + ",\"data\":" + data;
        return "{\"id\":\"7\",\"inputs\":[{\"name\":\"a\"," + tensor + "},{\"name\":\"b\"," + tensor + "}]}";
    }

    static byte[] utf8(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }

    @BeforeAll
    void start(@TempDir Path temporary) throws Exception {
        folder = temporary;
        Path models = Files.createDirectory(folder.resolve("models"));
        Files.write(models.resolve("add.onnx"), Models.add());
        Files.write(models.resolve("<b>x.onnx"), Models.add());
        Files.write(models.resolve("50% \"off\".onnx"), Models.add());
        Files.writeString(models.resolve("broken.onnx"), "<!doctype html>");
        Files.createSymbolicLink(
                Files.createDirectories(models.resolve("minilm/3")).resolve("model.onnx"), Checkout.MINILM.model());
        Files.writeString(folder.resolve("token"), "open-sesame\n");
        java = new JavaProcess(
                folder, List.of("-Xmx512m", "-XX:+ExitOnOutOfMemoryError", "--add-modules=jdk.incubator.vector"));
        process = java.start("serve", "--models", "models", "--port", "0", "--token-file", "token");
        Path out = folder.resolve("out.txt");
        Client.await(
                "it serves", () -> !process.isAlive() || Files.readString(out).endsWith("\n"));
        assertThat(Files.readString(out)).as(log()).startsWith("Serving 4 models at http://127.0.0.1:");
        address = URI.create(Files.readString(out).strip().replaceAll(".* ", ""));
        client = new Client(address, "Authorization", TOKEN);
    }

    @AfterAll
    void stop() {
        process.destroyForcibly();
        client.close();
    }

    private String log() throws IOException {
        return Files.readString(folder.resolve("err.txt"));
    }

    static void assertRefused(Reply reply, int status, String reason) {
        assertThat(reply.status()).as(reply.text()).isEqualTo(status);
        assertThat(reply.header("Content-Type")).startsWith("application/json");
        assertThat(reply.json().get("error").getAsString()).contains(reason);
    }

    @Test
    void describesItselfAndItsModels() throws Exception {
        assertThat(client.get("/v2").text()).contains("\"name\":\"tensite\"", "binary_tensor_data");
        assertThat(client.get("/v2/health/ready").status()).isEqualTo(200);
        assertThat(client.get("/v2/models/minilm/versions/3/ready").status()).isEqualTo(200);
        assertThat(client.get("/v2/models/50%25%20%22off%22/ready").status()).isEqualTo(200);
        assertThat(client.get("/v2/models/minilm").text())
                .contains("\"versions\":[\"3\"]", "{\"name\":\"input_ids\",\"datatype\":\"INT64\",\"shape\":[-1,-1]}");
        assertThat(client.get("/v2/models/minilm/config").text())
                .contains("\"data_type\":\"TYPE_FP32\",\"dims\":[-1,-1,384]");
        assertRefused(client.get("/v2/models/broken/ready"), 503, "did not load");
        assertThat(client.post("/v2/repository/index", new byte[0]).text())
                .contains("\"broken\",\"version\":\"1\",\"state\":\"UNAVAILABLE\"");
        assertThat(log()).contains("model \"broken\" version 1 did not load").doesNotContain("warning:");
    }

    @Test
    void givesOnnxRuntimesOutputsInBinaryAndInCompressedJson() throws Exception {
        Map<String, Tensor> inputs = MiniLm.inputs(2, 9);
        Reply binary = client.send(client.binary("minilm", inputs));
        assertThat(binary.header("Tensite-Site")).isEqualTo("cpu");
        assertThat(binary.json().getAsJsonObject("parameters").get("site").getAsString())
                .isEqualTo("cpu");

        String json = inputs.entrySet().stream()
                .map(input -> "{\"name\":\"" + input.getKey() + "\",\"datatype\":\"INT64\",\"shape\":[2,9],\"data\":"
                        + Arrays.deepToString(input.getValue().toLongRows()) + "}")
                .collect(Collectors.joining(
                        ",", "{\"id\":\"é\",\"outputs\":[{\"name\":\"last_hidden_state\"}],\"inputs\":[", "]}"));
        Reply compressed = client.post(
                "/v2/models/minilm/versions/3/infer",
                gzip(utf8(json), 1),
                "Content-Encoding",
                "gzip",
                "Accept-Encoding",
                "gzip");
        byte[] text = new GZIPInputStream(
                        new ByteArrayInputStream(compressed.response().body()))
                .readAllBytes();
        JsonObject answer = new Gson().fromJson(new String(text, StandardCharsets.UTF_8), JsonObject.class);
        assertThat(List.of(
                        answer.get("id").getAsString(),
                        answer.get("model_version").getAsString()))
                .containsExactly("é", "3");
        float[] data = new Gson()
                .fromJson(
                        answer.getAsJsonArray("outputs")
                                .get(0)
                                .getAsJsonObject()
                                .get("data"),
                        float[].class);

        try (Peer peer = new Peer(Checkout.MINILM.model(), 1);
                Peer.Call call = peer.bind(inputs)) {
            Tensor expected = call.output("last_hidden_state");
            assertThat(MiniLm.TOLERANCE.difference(binary.floats().reshape(2, 9, 384), expected))
                    .isEmpty();
            assertThat(MiniLm.TOLERANCE.difference(Tensor.of(data, 2, 9, 384), expected))
                    .isEmpty();
        }
    }

    private static byte[] gzip(byte[] content, int times) throws IOException {
        ByteArrayOutputStream member = new ByteArrayOutputStream();
        try (OutputStream compressing = new GZIPOutputStream(member)) {
            compressing.write(content);
        }
        ByteArrayOutputStream members = new ByteArrayOutputStream();
        for (int i = 0; i < times; i++) {
            member.writeTo(members);
        }
        return members.toByteArray();
    }

    @Test
    void badRequestsGetAClearRefusal() throws Exception {
        assertRefused(client.post(INFER, utf8("{\"inputs\": [")), 400, "not valid JSON");
        assertRefused(
                client.post(INFER, utf8(request("[2,2]", "[1,2,3]"))), 400, "takes 4 elements, but \"data\" has 3");
        assertRefused(client.post(INFER, utf8(request("[40000,50000]", "[1]"))), 400, "takes 2000000000 elements");
        assertRefused(client.post(INFER, utf8(request("[1000000000000,1]", "[1]"))), 400, "whole numbers from 0 to");
        assertRefused(client.post(INFER, utf8(SUM.replace("FP32", "FP64"))), 400, "but the model wants float32");
        assertRefused(client.post(INFER, utf8(SUM.replace("\"b\"", "\"c\""))), 400, "\"c\"");
        assertRefused(client.post(INFER, utf8("{\"outputs\":[{\"name\":\"nope\"}]," + SUM.substring(1))), 400, "nope");
        assertRefused(client.post(INFER, utf8(SUM), "Content-Encoding", "br"), 415, "gzip or deflate");
        assertRefused(client.post("/v2/models/nope/infer", utf8(SUM)), 404, "there is no model \"nope\"");
        assertRefused(client.post("/v2/models/add/versions/2/infer", utf8(SUM)), 404, "has no version \"2\"");
        assertRefused(client.post("/v2/models/broken/infer", utf8(SUM)), 503, "did not load");
        assertRefused(
                client.post("/v2/repository/models/add/load", utf8("{}")), 403, "not loaded or unloaded over HTTP");
        assertRefused(client.get(INFER), 405, "takes POST");
        assertRefused(client.get("/token"), 404, "there is no route");
        assertRefused(client.get("/v2/models/..%2Ftoken"), 400, "refused");
        assertThat(client.post(INFER, utf8(SUM)).text()).contains("\"data\":[2.0,4.0]");
    }

    @Test
    void whatWouldExhaustTheHeapIsRefused() throws Exception {
        // Small inputs that broadcast to 6 GB.
        Map<String, Tensor> outer = Map.of("a", Models.ones(40_000, 1), "b", Models.ones(1, 40_000));
        assertRefused(client.send(client.binary("add", outer)), 413, "memory");
        byte[] large = new byte[65 << 20];
        assertRefused(client.post(INFER, large), 413, "64 MiB");
        HttpRequest chunked = client.to(INFER)
                .POST(HttpRequest.BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(large)))
                .build();
        assertRefused(client.send(chunked), 413, "64 MiB");

        byte[] bomb = gzip(new byte[1 << 20], 2048);
        for (Reply reply : atOnce(12, () -> client.post(INFER, bomb, "Content-Encoding", "gzip"))) {
            assertRefused(reply, 413, "once decompressed");
        }
        // Together, these are more than the heap.
        HttpRequest heavy = client.binary("add", Map.of("a", Models.ones(3000, 4000), "b", Models.ones(2, 2)));
        assertThat(atOnce(12, () -> client.send(heavy)))
                .extracting(Reply::status)
                .isSubsetOf(400, 503);
        Client.await("all request memory is free", () -> client.metric(HELD) == 0);
        assertRefused(client.send(heavy), 400, "do not broadcast");
    }

    private static <T> List<T> atOnce(int count, Callable<T> task) throws InterruptedException {
        try (ExecutorService threads = Executors.newCachedThreadPool()) {
            return threads.invokeAll(Collections.nCopies(count, task)).stream()
                    .map(Future::resultNow)
                    .toList();
        }
    }

    @Test
    void onlyHealthChecksGoWithoutTheToken() throws Exception {
        try (Client stranger = new Client(address, "Authorization", "Bearer open-barley")) {
            assertThat(stranger.get("/v2/health/live").status()).isEqualTo(200);
            assertThat(stranger.get("/v2/health/ready").status()).isEqualTo(200);
            for (String path : List.of(
                    "/", "/metrics", "/v2", "/v2/models", "/v2/models/add/ready", "/v2/health/live/../../models")) {
                assertRefused(stranger.get(path), 401, "token");
            }
            assertRefused(stranger.post(INFER, utf8(SUM)), 401, "token");
        }
    }

    @Test
    void namesStayTextAndClientsAddNoLabels() throws Exception {
        assertThat(client.post("/v2/models/%3Cb%3Ex/infer", utf8(SUM))
                        .json()
                        .get("model_name")
                        .getAsString())
                .isEqualTo("<b>x");
        assertThat(client.post("/v2/models/made-up/infer", utf8(SUM)).status()).isEqualTo(404);
        Reply page = client.get("/");
        assertThat(page.text())
                .contains("<h3>&lt;b&gt;x</h3>", "<svg", "Routing")
                .doesNotContain("<b>", "http://", "https://", "made-up");
        assertThat(page.header("Content-Security-Policy")).startsWith("default-src 'none'");
        assertThat(client.get("/metrics").text())
                .contains("tensite_calls_total{site=\"cpu\"}", "tensite_requests_total{code=\"404\",model=\"\"}")
                .contains(
                        "tensite_model_ready{model=\"50% \\\"off\\\"\",version=\"1\"} 1",
                        "tensite_model_broken{model=\"broken\",version=\"1\"} 1")
                .doesNotContain("made-up");
    }

    @Test
    void aModelIsAddedAndReplacedUnderTrafficWithoutAFailure() throws Exception {
        Path file = Files.write(folder.resolve("models/live.onnx"), Models.product(2));
        Client.await("it is added", () -> client.get("/v2/models/live/ready").status() == 200);
        byte[] next = Models.product(2);
        // The weights are all 1.0, whose last byte is 0x3f. With 0x40 they are 4.0.
        for (int i = 1; i < next.length; i++) {
            next[i] += (byte) (next[i] == 0x3f && next[i - 1] == (byte) 0x80 ? 1 : 0);
        }
        Files.write(file, next);
        HttpRequest request = client.binary("live", Map.of("a", Models.row(1, 2)));
        Instant limit = Instant.now().plus(Duration.ofMinutes(3));
        assertThat(atOnce(4, () -> {
                    float answer = 3;
                    while (answer == 3 && Instant.now().isBefore(limit)) {
                        Reply reply = client.send(request);
                        answer = reply.status() == 200 ? reply.floats().toFloatArray()[0] : -reply.status();
                    }
                    return answer;
                }))
                .containsOnly(12f);
    }

    @Test
    void slowAndVanishedClientsHoldNobodyUp() throws Exception {
        List<Upload> stalled = new ArrayList<>();
        for (int i = 0; i < 200; i++) {
            stalled.add(new Upload(address, INFER, 60 << 20, "Authorization: " + TOKEN));
            stalled.getLast().send("{");
        }
        Client.await("all are being read", () -> client.metric(HELD) >= 200 * 4096);
        assertThat(client.post(INFER, utf8(SUM)).status()).isEqualTo(200);
        for (Upload upload : stalled) {
            upload.close();
        }
        Client.await("their memory is free", () -> client.metric(HELD) == 0);
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void sigtermLetsARequestUnderWayEnd() throws Exception {
        Client.await("nothing is under way", () -> client.metric(HELD) == 0);
        try (Upload upload = new Upload(address, INFER, SUM.length(), "Authorization: " + TOKEN, Upload.KEEP_ALIVE)) {
            upload.send(SUM.substring(0, 10));
            Client.await("it is being read", () -> client.metric(HELD) > 0);
            process.destroy();
            Client.await("the port is closed", this::refusesConnections);
            upload.send(SUM.substring(10));
            assertThat(upload.response()).startsWith("HTTP/1.1 200").contains("[2.0,4.0]", "Connection: close");
        }
        assertThat(process.waitFor(Duration.ofMinutes(3))).isTrue();
        assertThat(process.exitValue()).isZero();
        assertThat(java.temporaryFolder()).isEmptyDirectory();
        assertThat(log()).doesNotContain("Exception", "ERROR", "WARN ", "open-sesame");
    }

    private boolean refusesConnections() throws IOException {
        try {
            new Socket(address.getHost(), address.getPort()).close();
            return false;
        } catch (ConnectException _) {
            return true;
        }
    }
}
