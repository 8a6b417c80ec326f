package dev.tensite.bench.serve;

import dev.tensite.Tensor;
import dev.tensite.bench.MiniLm;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/** Connections that each send MiniLM requests back to back, and check every answer. */
final class Load implements AutoCloseable {
    private static final int OK = 200;

    /** Inputs, and what ONNX Runtime makes of them. */
    record Case(Map<String, Tensor> inputs, Tensor expected) {}

    /**
     * How one request went.
     *
     * @param outcome the site and generation that gave the right answer, or else what went wrong
     * @param status 0 without a response, or with a wrong one
     */
    record Sample(int status, String outcome, long nanos) {
        boolean answered() {
            return status == OK;
        }
    }

    private final Queue<Sample> samples = new ConcurrentLinkedQueue<>();
    private final Client client;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final CountDownLatch stop = new CountDownLatch(1);

    /** Starts the connections. After a refusal, each waits for as long as the server asks. */
    Load(URI address, int connections, List<Case> cases) {
        client = new Client(address);
        List<HttpRequest> requests =
                cases.stream().map(one -> client.binary("minilm", one.inputs())).toList();
        for (int i = 0; i < connections; i++) {
            int first = i;
            threads.execute(() -> {
                try {
                    for (int next = first; stop.getCount() > 0; next = (next + 1) % cases.size()) {
                        call(
                                requests.get(next % cases.size()),
                                cases.get(next % cases.size()).expected());
                    }
                } catch (InterruptedException _) {
                    Thread.currentThread().interrupt();
                }
            });
        }
    }

    private void call(HttpRequest request, Tensor expected) throws InterruptedException {
        long start = System.nanoTime();
        String pause;
        try {
            Client.Reply reply = client.send(request);
            samples.add(judge(reply, expected, System.nanoTime() - start));
            pause = reply.header("Retry-After");
        } catch (IOException | RuntimeException failure) {
            samples.add(new Sample(0, failure.toString(), System.nanoTime() - start));
            pause = "1";
        }
        if (!pause.isEmpty()) {
            boolean _ = stop.await(Long.parseLong(pause), TimeUnit.SECONDS);
        }
    }

    private static Sample judge(Client.Reply reply, Tensor expected, long nanos) {
        if (reply.status() != OK) {
            return new Sample(reply.status(), reply.status() + " " + reply.text(), nanos);
        }
        if (MiniLm.TOLERANCE
                .difference(reply.floats().reshape(expected.shape()), expected)
                .isPresent()) {
            return new Sample(0, "wrong numbers from " + reply.header("Tensite-Site"), nanos);
        }
        String generation =
                reply.json().getAsJsonObject("parameters").get("generation").getAsString();
        return new Sample(OK, reply.header("Tensite-Site") + " generation " + generation, nanos);
    }

    /** The requests that have ended so far. */
    List<Sample> samples() {
        return List.copyOf(samples);
    }

    /** Waits for the requests under way. */
    @Override
    public void close() {
        stop.countDown();
        threads.close();
        client.close();
    }
}
