package dev.tensite.bench.targets;

import dev.tensite.Model;
import dev.tensite.TensorRuntime;
import dev.tensite.bench.Markdown;
import dev.tensite.bench.Peer;
import dev.tensite.bench.Rounds;
import dev.tensite.commands.call.Latencies;
import dev.tensite.commands.report.Figures;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;

/** What a warm service's callers see: throughput when they are many, and the tail of the times when there is one. */
record LoadRows(Sheet sheet, TensorRuntime runtime, Rounds method, Predicate<String> wanted) {
    private static final int CALLERS = 8;
    private static final Target THROUGHPUT = Target.atLeast(1.1);
    private static final Target TAIL = Target.atMost(1.5, "");

    /** Many callers need a longer round than one does, or its ragged end would weigh too much. */
    private static final int THROUGHPUT_STRETCH = 4;

    private static final int TAIL_STRETCH = 2;

    void print(List<Job> jobs, List<Integer> threadCounts) throws IOException, InterruptedException {
        // Callers compute too, in both runtimes, so a smaller pool would not confine them to fewer cores.
        int most = Collections.max(threadCounts);
        for (Job job : jobs) {
            String name = "Throughput with " + CALLERS + " callers, " + job.name();
            if (wanted.test(name)) {
                sheet.attempt(name, () -> throughput(name, job, most));
            }
        }
        for (Job job : jobs) {
            String name = "p99 over p50, " + job.name();
            for (int threads : threadCounts) {
                if (wanted.test(name)) {
                    sheet.attempt(name, () -> tail(name, job, threads));
                }
            }
        }
    }

    /** ONNX Runtime gets the better of two sessions in each round: with a pool of threads, and without. */
    private void throughput(String name, Job job, int threads) throws InterruptedException {
        Duration length = method.length().multipliedBy(THROUGHPUT_STRETCH);
        try (Model model = load(job, threads);
                Peer pooled = new Peer(job.model(), threads);
                Peer alone = new Peer(job.model(), 1);
                Peer.Call withPool = pooled.bind(job.inputs());
                Peer.Call withoutPool = alone.bind(job.inputs())) {
            Runnable ours = () -> model.run(job.inputs());
            method.warm(ours, withPool);
            for (Runnable call : List.of(ours, withPool, withoutPool)) {
                Callers.nanosPerCall(CALLERS, call, method.length());
            }
            Rounds.Turn better = _ -> {
                long first = Callers.nanosPerCall(CALLERS, withPool, length);
                Rounds.awaitQuiet();
                return Math.min(first, Callers.nanosPerCall(CALLERS, withoutPool, length));
            };
            Rounds.Comparison times = new Rounds(Math.max(1, method.count() / 2), length)
                    .alternate(_ -> Callers.nanosPerCall(CALLERS, ours, length), better)
                    .medians();
            String ourRate = rate(times.ours()) + "; ratios " + THROUGHPUT.showRange(times);
            sheet.judge(THROUGHPUT, times.ratio(), name, threads, ourRate, rate(times.peer()));
        }
    }

    private static String rate(long nanosPerCall) {
        return String.format(Locale.ROOT, "%.1f calls/s", 1e9 / nanosPerCall);
    }

    /** Each side runs once, without a pause, so that collections and other periodic costs fall among the calls. */
    private void tail(String name, Job job, int threads) throws InterruptedException {
        Duration length = method.length().multipliedBy((long) TAIL_STRETCH * method.count());
        try (Model model = load(job, threads);
                Peer peer = new Peer(job.model(), threads);
                Peer.Call theirs = peer.bind(job.inputs())) {
            Runnable call = () -> model.run(job.inputs());
            method.warm(call, theirs);
            Latencies ours = new Latencies().measure(call, length);
            Rounds.awaitQuiet();
            Latencies peers = new Latencies().measure(theirs, length);
            double ratio = (double) ours.quantile(0.99) / ours.quantile(0.5);
            sheet.judge(TAIL, ratio, name, threads, quantiles(ours), quantiles(peers));
        }
    }

    private static String quantiles(Latencies calls) {
        return Markdown.millis(calls.quantile(0.99)) + " / " + Markdown.millis(calls.quantile(0.5)) + " ms, "
                + Figures.count(calls.count(), "call");
    }

    private Model load(Job job, int threads) {
        runtime.configure(Map.of("threads", Integer.toString(threads)));
        return runtime.load(job.model());
    }
}
