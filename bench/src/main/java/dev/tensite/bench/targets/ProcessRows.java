package dev.tensite.bench.targets;

import dev.tensite.Model;
import dev.tensite.TensiteException;
import dev.tensite.TensorRuntime;
import dev.tensite.bench.Markdown;
import dev.tensite.bench.ProcessCost;
import dev.tensite.bench.Rounds;
import dev.tensite.commands.call.Latencies;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What only a new process shows: start-up, the way to full speed, peak memory and CPU used at rest. */
record ProcessRows(
        Sheet sheet, TensorRuntime runtime, Jobs jobs, Rounds method, Duration lifetime, Predicate<String> wanted) {
    private static final Target RUN = Target.atMost(2.5, " s");
    static final Target FULL_SPEED = Target.atMost(5, " s");
    private static final Target SLOWEST_CALL = Target.atMost(2, " s");
    private static final Target MEMORY = Target.atMost(1.25, "");

    /** The JVM's own timers use a little, and Linux counts in ticks of 10 ms. */
    private static final Target IDLE = Target.atMost(1, "% of a core");

    private static final Duration REST = Duration.ofSeconds(2);

    /** ONNX Runtime's speed and memory settle at once, and a shorter life can only lower its peak. */
    private static final int PEER_LIFETIME_DIVISOR = 2;

    void print(List<Integer> threadCounts) throws IOException, InterruptedException {
        Job brief = jobs.minilm(1, 16);
        String name = "Whole `tensite run` process, " + brief.name();
        for (int threads : threadCounts) {
            if (wanted.test(name)) {
                sheet.attempt(name, () -> run(name, brief, threads));
            }
        }
        List<Job> served = new ArrayList<>(List.of(jobs.minilm(1, 128)));
        jobs.fromZoo("resnet50", "224").ifPresent(served::add);
        for (Job job : served) {
            for (int threads : threadCounts) {
                sheet.attempt("a service of " + job.name(), () -> service(job, threads));
            }
        }
    }

    /** The median, which also drops a first run that has to build the command line. */
    private void run(String name, Job job, int threads) throws IOException, InterruptedException {
        List<String> command = List.of(
                jobs.checkout().resolve("tensite").toString(),
                "run",
                job.model().toString(),
                "--inputs=" + jobs.inputFile(job),
                "--threads=" + threads);
        Rounds.awaitQuiet();
        Latencies processes = new Latencies();
        for (int i = 0; i < Math.max(2, method.count() / 2); i++) {
            processes.add(ProcessCost.of(command).nanos());
        }
        long median = processes.quantile(0.5);
        sheet.judge(RUN, median / 1e9, name, threads, seconds(median), "");
    }

    private void service(Job job, int threads) throws IOException, InterruptedException {
        String fullSpeed = "Start to full speed, " + job.name();
        String slowest = "Slowest call from start, " + job.name();
        String memory = "Peak resident memory, " + job.name();
        String idle = "CPU when idle, " + job.name();
        if (Stream.of(fullSpeed, slowest, memory, idle).noneMatch(wanted)) {
            return;
        }
        Rounds.awaitQuiet();
        Duration rest = wanted.test(idle) ? REST : Duration.ZERO;
        Service.Report ours = launch(Service.Kind.TENSITE, job, threads, lifetime, rest);
        Service.Report theirs = launch(
                Service.Kind.ONNX_RUNTIME, job, threads, lifetime.dividedBy(PEER_LIFETIME_DIVISOR), Duration.ZERO);
        if (wanted.test(fullSpeed)) {
            long warm = warmNanos(job, threads);
            long reached = ours.ramp().fullSpeedAt(warm).orElse(ours.ramp().end());
            String peer = describe(theirs.ramp(), theirs.ramp().settled());
            sheet.judge(FULL_SPEED, reached / 1e9, fullSpeed, threads, describe(ours.ramp(), warm), peer);
        }
        if (wanted.test(slowest)) {
            long nanos = ours.ramp().slowest();
            sheet.judge(
                    SLOWEST_CALL,
                    nanos / 1e9,
                    slowest,
                    threads,
                    seconds(nanos),
                    seconds(theirs.ramp().slowest()));
        }
        if (wanted.test(idle)) {
            String used = Markdown.millis(ours.idleCpuNanos()) + " ms in " + rest.toSeconds() + " s";
            sheet.judge(IDLE, 100.0 * ours.idleCpuNanos() / rest.toNanos(), idle, threads, used, "");
        }
        if (wanted.test(memory)) {
            memory(memory, threads, ours, theirs);
            Service.Report reading =
                    launch(Service.Kind.ONNX_RUNTIME_READING_OUTPUTS, job, threads, lifetime, Duration.ZERO);
            memory(memory + ", outputs read", threads, ours, reading);
        }
    }

    private void memory(String name, int threads, Service.Report ours, Service.Report theirs) {
        if (theirs.peakResidentBytes() == 0) {
            throw new TensiteException("peak resident memory can be read only on Linux");
        }
        double ratio = (double) ours.peakResidentBytes() / theirs.peakResidentBytes();
        sheet.judge(MEMORY, ratio, name, threads, megabytes(ours), megabytes(theirs));
    }

    private Service.Report launch(Service.Kind kind, Job job, int threads, Duration busy, Duration idle)
            throws IOException, InterruptedException {
        return new Service(kind, job.model(), jobs.inputFile(job), threads, busy, idle, jobs.scratch("service.json"))
                .launch();
    }

    private long warmNanos(Job job, int threads) throws InterruptedException {
        runtime.configure(Map.of("threads", Integer.toString(threads)));
        try (Model model = runtime.load(job.model())) {
            model.run(job.inputs());
            Rounds.awaitQuiet();
            return new Latencies()
                    .measure(() -> model.run(job.inputs()), Duration.ofSeconds(1))
                    .quantile(0.5);
        }
    }

    private static String describe(Ramp ramp, long warmNanos) {
        OptionalLong reached = ramp.fullSpeedAt(warmNanos);
        String when = reached.isPresent() ? seconds(reached.getAsLong()) : "not in " + seconds(ramp.end());
        return when + "; last calls " + Markdown.millis(ramp.settled()) + " ms";
    }

    private static String seconds(long nanos) {
        return RUN.show(nanos / 1e9);
    }

    private static String megabytes(Service.Report report) {
        return report.peakResidentBytes() / 1_000_000 + " MB";
    }
}
