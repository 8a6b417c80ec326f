package dev.tensite.bench.serve;

import dev.tensite.bench.Hardware;
import dev.tensite.bench.Markdown;
import dev.tensite.bench.MiniLm;
import java.io.IOException;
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
    private static final String IN_HANDLER = "tensite_request_duration_seconds_sum{model=\"minilm\"}";
    private static final Duration SETTLING = Duration.ofSeconds(5);
    private static final int ROUNDS = 9;
    private static final Duration ROUND = Duration.ofMillis(500);

    @Option(names = "--warm-up", paramLabel = "N", description = "Untimed requests of one token (default: 5000).")
    int warmUp = 5000;

    /** The means of one round. */
    private record Round(long tripNanos, long handlerNanos, long siteNanos) {
        long addedNanos() {
            return tripNanos - siteNanos;
        }
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        System.out.println(Hardware.describe() + "\n");
        try (ServerProcess server = new ServerProcess();
                Client client = new Client(server.address())) {
            try (BareConnection tiny = connect(server, 1)) {
                for (int i = 0; i < warmUp; i++) {
                    tiny.call();
                }
            }
            System.out.print(Markdown.header(
                    "Input",
                    "Round trip, ms",
                    "In the handler, ms",
                    "In the site, ms",
                    "Added, ms",
                    "Range of rounds"));
            for (int length : List.of(16, 128)) {
                try (BareConnection connection = connect(server, length)) {
                    measure(client, connection, "1x" + length);
                }
            }
        }
        return 0;
    }

    private static BareConnection connect(ServerProcess server, int length) throws IOException {
        return new BareConnection(server.address(), Client.encode(MiniLm.inputs(1, length)));
    }

    private static void measure(Client client, BareConnection connection, String input)
            throws IOException, InterruptedException {
        round(client, connection, SETTLING);
        List<Round> rounds = new ArrayList<>();
        for (int i = 0; i < ROUNDS; i++) {
            rounds.add(round(client, connection, ROUND));
        }
        rounds.sort(Comparator.comparingLong(Round::addedNanos));
        Round median = rounds.get(ROUNDS / 2);
        System.out.print(Markdown.row(
                input,
                Markdown.millis(median.tripNanos()),
                Markdown.millis(median.handlerNanos()),
                Markdown.millis(median.siteNanos()),
                Markdown.millis(median.addedNanos()),
                Markdown.millis(rounds.getFirst().addedNanos()) + " to "
                        + Markdown.millis(rounds.getLast().addedNanos())));
    }

    private static Round round(Client client, BareConnection connection, Duration length)
            throws IOException, InterruptedException {
        double site = client.metric(IN_SITE);
        double handler = client.metric(IN_HANDLER);
        long start = System.nanoTime();
        long elapsed = 0;
        int calls = 0;
        for (; elapsed < length.toNanos(); elapsed = System.nanoTime() - start) {
            connection.call();
            calls++;
        }
        return new Round(elapsed / calls, (long) ((client.metric(IN_HANDLER) - handler) * 1e9 / calls), (long)
                ((client.metric(IN_SITE) - site) * 1e9 / calls));
    }
}
