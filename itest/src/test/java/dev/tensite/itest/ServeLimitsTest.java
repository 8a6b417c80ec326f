package dev.tensite.itest;

import static dev.tensite.itest.ServeTest.INFER;
import static dev.tensite.itest.ServeTest.SUM;
import static dev.tensite.itest.ServeTest.assertRefused;
import static dev.tensite.itest.ServeTest.utf8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tensite.bench.serve.Client;
import dev.tensite.launcher.InProcessCommandLine;
import java.io.IOException;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** Servers in this JVM, where a test can stall and lose the modeled device that they run on. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ServeLimitsTest {
    private final InProcessCommandLine commands = new InProcessCommandLine();
    private final StringWriter log = new StringWriter();
    private Path models;
    private Thread server;
    private URI address;
    private Client client;

    @BeforeEach
    void prepare(@TempDir Path folder) throws IOException {
        models = folder;
        Files.write(models.resolve("add.onnx"), Models.add());
        device("off");
        device("on");
    }

    @AfterEach
    void stopServer() throws InterruptedException {
        if (server != null) {
            device("on");
            client.close();
            server.interrupt();
            server.join();
            server = null;
        }
    }

    @AfterAll
    void stop() {
        commands.close();
    }

    private void serve(String... options) throws Exception {
        StringWriter out = new StringWriter();
        String[] arguments = Stream.concat(
                        Stream.of("serve", "--port", "0", "--models", models.toString()), Stream.of(options))
                .toArray(String[]::new);
        server = Thread.ofPlatform().start(() -> commands.run(out, log, arguments));
        Client.await("it serves", () -> !server.isAlive() || out.toString().endsWith("\n"));
        assertThat(out.toString()).as(log.toString()).startsWith("Serving 1 model at");
        address = URI.create("http://127.0.0.1:" + out.toString().strip().replaceAll(".*:", ""));
        client = new Client(address);
    }

    private void device(String behaviour) {
        assertThat(commands.run("sites", "--set", "modeled=" + behaviour).status())
                .isZero();
    }

    private Upload send() throws IOException {
        Upload upload = new Upload(address, INFER, SUM.length());
        upload.send(SUM);
        return upload;
    }

    private void awaitMetric(String series, int value) throws Exception {
        Client.await(series + " is " + value, () -> client.metric(series) == value);
    }

    @Test
    void aFullQueueRefusesWithoutWaitingAndRecovers() throws Exception {
        serve("--site", "modeled", "--max-running", "1", "--max-queue", "2", "--timeout", "600");
        device("hang=1,hang_ms=600000");
        try (Upload running = send()) {
            awaitMetric("tensite_requests_running", 1);
            try (Upload waiting = send()) {
                send().close();
                awaitMetric("tensite_requests_queued", 2);
                Client.Reply refused = client.post(INFER, utf8(SUM));
                assertRefused(refused, 503, "overloaded");
                assertThat(refused.header("Retry-After")).isEqualTo("1");
                assertThat(client.get("/v2/health/ready").status()).isEqualTo(200);

                // That ends the stall, which loses the device. A new one takes its place.
                device("on");
                assertThat(running.response()).startsWith("HTTP/1.1 503").contains("a modeled hang");
                assertThat(waiting.response()).startsWith("HTTP/1.1 503").doesNotContain("overloaded");
            }
        }
        awaitMetric("tensite_requests_total{code=\"499\",model=\"add\"}", 1);
        assertThat(commands.run("shell", "-c", "cleardeopts").status()).isZero();
        assertThat(client.post(INFER, utf8(SUM)).header("Tensite-Site")).isEqualTo("modeled");
    }

    @Test
    void readinessFailsWhileARequiredSiteIsOut() throws Exception {
        serve("--require-site", "modeled", "--set", "accept_non_physical=on");
        assertThat(client.get("/v2/health/ready").status()).isEqualTo(200);
        device("device_loss=1");
        Client.await("routing has tried the device", () -> {
            assertThat(client.post(INFER, utf8(SUM)).status()).isEqualTo(200);
            return client.get("/v2/health/ready").status() != 200;
        });
        assertRefused(client.get("/v2/health/ready"), 503, "the required site \"modeled\" is degraded");
        assertThat(client.get("/v2/health/live").status()).isEqualTo(200);
        assertThat(client.post(INFER, utf8(SUM)).header("Tensite-Site")).isEqualTo("cpu");
        assertThat(client.get("/").text()).contains("Not ready", "a modeled device loss");
        device("off");
        assertRefused(client.get("/v2/health/ready"), 503, "no site of that name");
        device("on");
        assertThat(client.get("/v2/health/ready").status()).isEqualTo(200);
    }

    @Test
    void aStalledBodyAndAStalledCallEndWithTheirTime() throws Exception {
        serve("--site", "modeled", "--timeout", "1");
        try (Upload stalled = new Upload(address, INFER, 100)) {
            assertThat(stalled.response()).startsWith("HTTP/1.1 408").contains("did not arrive in time");
        }
        device("hang=1,hang_ms=600000");
        assertRefused(client.post(INFER, utf8(SUM)), 504, "1.0 s ran out");
    }

    @Test
    void warnsWhenExposedWithoutAToken() throws Exception {
        serve("--host", "0.0.0.0");
        assertThat(log.toString()).contains("is open to other machines without a token");
    }

    @Test
    void aMistakeAtTheStartIsOneLine() throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.ofLiteral("127.0.0.1"))) {
            assertMistake(
                    "cannot listen on 127.0.0.1 port",
                    "--models",
                    models.toString(),
                    "--port",
                    "" + taken.getLocalPort());
        }
        assertMistake("is not a folder", "--models", models.resolve("add.onnx").toString());
        assertMistake(
                "does not exist",
                "--models",
                models.toString(),
                "--token-file",
                models.resolve("none").toString());
        assertMistake("--port must be from", "--models", models.toString(), "--port", "70000");
        assertMistake("--timeout must be from", "--models", models.toString(), "--timeout", "NaN");
    }

    private void assertMistake(String reason, String... options) {
        InProcessCommandLine.Outcome outcome = commands.run(
                Stream.concat(Stream.of("serve"), Stream.of(options)).toArray(String[]::new));
        assertThat(outcome.status()).isEqualTo(2);
        assertThat(outcome.err()).contains(reason).hasLineCount(1);
    }
}
