package dev.tensite.bench.serve;

import dev.tensite.bench.Hardware;
import dev.tensite.bench.Markdown;
import dev.tensite.bench.MiniLm;
import dev.tensite.bench.Peer;
import dev.tensite.bench.serve.Load.Sample;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Keeps a server busy while a device is lost, its model is replaced and its CPU site is swapped; then overloads it. */
@Command(
        name = "serve-load",
        mixinStandardHelpOptions = true,
        description = "Loads `tensite serve` through a device loss, a model's replacement and a swap. Needs Linux.")
public final class ServeLoad implements Callable<Integer> {
    private static final int STEPS = 10;
    private static final int SETTLED_STEPS = 4;
    private static final int OVERLOAD_CONNECTIONS = 400;
    private static final int UNAVAILABLE = 503;
    private static final Duration OVERLOAD = Duration.ofSeconds(10);

    /** The growth of memory that still counts as level: for the JIT's code and the caches of new shapes. */
    private static final double LEVEL = 1.1;

    private static final String DEVICE = "modeled=launch_us=5";
    private static final String CPU_GENERATION = "tensite_site_generation{site=\"cpu\"}";

    @Option(
            names = "--seconds",
            paramLabel = "S",
            description = "The length of the load (default: 300); 0 for the overload alone.")
    int seconds = 300;

    @Option(names = "--connections", paramLabel = "N", description = "Its connections (default: 32).")
    int connections = 32;

    private final List<String> failures = new ArrayList<>();

    @Override
    public Integer call() throws IOException, InterruptedException {
        System.out.println(Hardware.describe() + "\n");
        try (ServerProcess server = new ServerProcess("--control", "control");
                Client operator = new Client(server.address())) {
            List<Load.Case> cases = cases(server.minilm());
            if (seconds > 0) {
                offload(server, operator, cases.getFirst());
                endure(server, operator, cases);
            }
            overload(server, cases);
        }
        failures.forEach(failure -> System.out.println("FAILED: " + failure));
        return failures.isEmpty() ? 0 : 1;
    }

    private static List<Load.Case> cases(MiniLm minilm) {
        try (Peer peer = new Peer(minilm.model(), 1)) {
            return IntStream.of(4, 8, 13, 16, 24)
                    .mapToObj(length -> MiniLm.inputs(1, length))
                    .map(inputs -> {
                        try (Peer.Call call = peer.bind(inputs)) {
                            return new Load.Case(inputs, call.output("last_hidden_state"));
                        }
                    })
                    .toList();
        }
    }

    /** The modeled device computes in the reference interpreter, and under load its trial runs would take minutes. */
    private static void offload(ServerProcess server, Client client, Load.Case smallest)
            throws IOException, InterruptedException {
        server.shell("settings " + DEVICE + " accept_non_physical=on");
        HttpRequest request = client.binary("minilm", smallest.inputs());
        Client.await(
                "the device answers",
                () -> client.send(request).header("Tensite-Site").equals("modeled"));
    }

    private void endure(ServerProcess server, Client operator, List<Load.Case> cases)
            throws IOException, InterruptedException {
        double generation = operator.metric(CPU_GENERATION);
        List<ServerProcess.Memory> memory = new ArrayList<>();
        System.out.print(
                Markdown.header("Second", "Requests", "Failed", "Live heap, MiB", "Resident, MiB", "Threads", "Then"));
        Load load = new Load(server.address(), connections, cases);
        try (load) {
            long start = System.nanoTime();
            int afterSwap = 0;
            // On a slow machine the swap's checks take long, and the load goes on until memory has had time to level.
            for (int step = 1; step <= STEPS || (afterSwap < SETTLED_STEPS && step <= 3 * STEPS); step++) {
                Thread.sleep(Duration.ofSeconds(seconds)
                        .multipliedBy(step)
                        .dividedBy(STEPS)
                        .minusNanos(System.nanoTime() - start));
                afterSwap += operator.metric(CPU_GENERATION) > generation ? 1 : 0;
                ServerProcess.Memory now = server.memory();
                memory.add(now);
                List<Sample> soFar = load.samples();
                long failed =
                        soFar.stream().filter(sample -> !sample.answered()).count();
                long second = Duration.ofNanos(System.nanoTime() - start).toSeconds();
                System.out.print(Markdown.row(
                        second,
                        soFar.size(),
                        failed,
                        now.heap(),
                        now.resident(),
                        now.threads(),
                        disturb(server, step)));
            }
            require(afterSwap > 0, "the CPU site was not swapped");
        }
        List<Sample> samples = load.samples();
        summarise(samples);
        require(samples.stream().allMatch(Sample::answered), "requests failed");
        require(
                samples.stream().anyMatch(sample -> sample.outcome().startsWith("modeled")),
                "the device never answered");
        require(
                operator.metric("tensite_site_health{site=\"modeled\",state=\"degraded\"}") == 1,
                "the device was not lost");
        require(operator.get("/").text().contains("is replaced"), "the model was not replaced");
        // The heap must return to what it was before the replacement. Resident memory keeps the peak that a swap needs.
        require(memory.getLast().heap() <= memory.get(1).heap() * LEVEL, "the heap grew");
        require(
                memory.getLast().resident()
                        <= memory.get(memory.size() - SETTLED_STEPS).resident() * LEVEL,
                "resident memory kept growing");
    }

    private static String disturb(ServerProcess server, int step) throws IOException, InterruptedException {
        return switch (step) {
            case 1 -> {
                server.shell("settings " + DEVICE + ",device_loss=1");
                yield "The device is lost";
            }
            case 2 -> {
                server.copyMiniLm();
                // A doc_string (field 6) of one letter, so that the content differs.
                Files.write(server.modelFile("minilm"), new byte[] {0x32, 1, 'b'}, StandardOpenOption.APPEND);
                yield "The model's file is overwritten";
            }
            case 3 -> {
                server.deployCpuSite();
                yield "The CPU site's jar is deployed";
            }
            default -> "";
        };
    }

    private void overload(ServerProcess server, List<Load.Case> cases) throws InterruptedException {
        System.out.println("\nOverload with " + OVERLOAD_CONNECTIONS + " connections:");
        List<Sample> flood = run(server, OVERLOAD_CONNECTIONS, cases);
        require(flood.stream().anyMatch(sample -> sample.status() == UNAVAILABLE), "nothing was refused");
        require(
                flood.stream().allMatch(sample -> sample.answered() || sample.status() == UNAVAILABLE),
                "overload broke requests");
        System.out.println("\nStraight afterwards, with " + connections + ":");
        require(run(server, connections, cases).stream().allMatch(Sample::answered), "the server did not recover");
    }

    private static List<Sample> run(ServerProcess server, int connections, List<Load.Case> cases)
            throws InterruptedException {
        Load load = new Load(server.address(), connections, cases);
        try (load) {
            Thread.sleep(OVERLOAD);
        }
        summarise(load.samples());
        return load.samples();
    }

    private static void summarise(List<Sample> samples) {
        System.out.print("\n" + Markdown.header("Outcome", "Requests", "Median, ms", "p99, ms", "Longest, ms"));
        samples.stream()
                .collect(Collectors.groupingBy(Sample::outcome, TreeMap::new, Collectors.toList()))
                .forEach((outcome, alike) -> {
                    long[] nanos =
                            alike.stream().mapToLong(Sample::nanos).sorted().toArray();
                    System.out.print(Markdown.row(
                            outcome,
                            nanos.length,
                            Markdown.millis(nanos[nanos.length / 2]),
                            Markdown.millis(nanos[(int) (nanos.length * 0.99)]),
                            Markdown.millis(nanos[nanos.length - 1])));
                });
    }

    private void require(boolean holds, String otherwise) {
        if (!holds) {
            failures.add(otherwise);
        }
    }
}
