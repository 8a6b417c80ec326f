package dev.tensite.bench.serve;

import dev.tensite.TensiteException;
import dev.tensite.bench.Hardware;
import dev.tensite.bench.Markdown;
import dev.tensite.bench.MiniLm;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * What a binary request adds to a call: the client's round trip, less the time that the CPU site reports for the same
 * calls. Two JVMs compile a model's kernels differently by more than that, so a call in this one could not be the baseline.
 */
@Command(
        name = "serve-overhead",
        mixinStandardHelpOptions = true,
        description = "Times what a binary HTTP request adds to a MiniLM call.")
public final class ServeOverhead implements Callable<Integer> {
    private static final String IN_SITE = "tensite_call_duration_seconds_sum{site=\"cpu\"}";
    private static final int OK = 200;
    private static final int ROUNDS = 9;
    private static final Duration ROUND = Duration.ofMillis(500);

    @Option(names = "--warm-up", paramLabel = "N", description = "Untimed requests of one token (default: 5000).")
    int warmUp = 5000;

    /** The means of one round. */
    private record Round(long tripNanos, long siteNanos) {
        long addedNanos() {
            return tripNanos - siteNanos;
        }
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        System.out.println(Hardware.describe() + "\n");
        try (ServerProcess server = new ServerProcess();
                Client client = new Client(server.address())) {
            HttpRequest tiny = client.binary("minilm", MiniLm.inputs(1, 1));
            for (int i = 0; i < warmUp; i++) {
                send(client, tiny);
            }
            System.out.print(
                    Markdown.header("Input", "Round trip, ms", "In the site, ms", "Added, ms", "Range of rounds"));
            for (int length : List.of(16, 128)) {
                HttpRequest request = client.binary("minilm", MiniLm.inputs(1, length));
                round(client, request, ROUND.multipliedBy(4));
                List<Round> rounds = new ArrayList<>();
                for (int i = 0; i < ROUNDS; i++) {
                    rounds.add(round(client, request, ROUND));
                }
                rounds.sort(Comparator.comparingLong(Round::addedNanos));
                Round median = rounds.get(ROUNDS / 2);
                System.out.print(Markdown.row(
                        "1x" + length,
                        Markdown.millis(median.tripNanos()),
                        Markdown.millis(median.siteNanos()),
                        Markdown.millis(median.addedNanos()),
                        Markdown.millis(rounds.getFirst().addedNanos()) + " to "
                                + Markdown.millis(rounds.getLast().addedNanos())));
            }
        }
        return 0;
    }

    private static Round round(Client client, HttpRequest request, Duration length)
            throws IOException, InterruptedException {
        double before = client.metric(IN_SITE);
        long start = System.nanoTime();
        long elapsed = 0;
        int calls = 0;
        for (; elapsed < length.toNanos(); elapsed = System.nanoTime() - start) {
            send(client, request);
            calls++;
        }
        return new Round(elapsed / calls, (long) ((client.metric(IN_SITE) - before) * 1e9 / calls));
    }

    private static void send(Client client, HttpRequest request) throws IOException, InterruptedException {
        Client.Reply reply = client.send(request);
        if (reply.status() != OK) {
            throw new TensiteException("a request failed: " + reply.text());
        }
    }
}
