package dev.tensite.bench;

import dev.tensite.Model;
import dev.tensite.TensiteException;
import dev.tensite.Tensor;
import dev.tensite.TensorRuntime;
import dev.tensite.launcher.Tensite;
import java.io.PrintStream;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Warm time beside ONNX Runtime's: one row for each workload, set of inputs and thread count. */
record SpeedTable(PrintStream out, Rounds method, Predicate<String> wanted) {
    /** Prints each row as it is measured, and returns whether all ran and agreed. */
    boolean print(List<Workload> workloads, List<Integer> threadCounts) throws InterruptedException {
        out.print(Markdown.header(
                "Case", "Inputs", "Threads", "Tensite ms", "ONNX Runtime ms", "Ratio", "Range", "Outputs"));
        boolean agreed = true;
        try (Tensite runtime = Tensite.start()) {
            for (Workload workload : workloads) {
                for (int threads : threadCounts) {
                    runtime.configure(Map.of("threads", Integer.toString(threads)));
                    agreed &= rows(runtime, workload, threads);
                }
            }
        }
        out.println("\nRatio is ONNX Runtime's median time over Tensite's, so above 1 Tensite is faster. Range is that"
                + " of the " + method.count() + " alternating rounds of "
                + method.length().toMillis() + " ms.");
        return agreed;
    }

    private boolean rows(TensorRuntime runtime, Workload workload, int threads) throws InterruptedException {
        boolean agreed = true;
        try (Model model = runtime.load(workload.model());
                Peer peer = new Peer(workload.model(), threads)) {
            for (Map<String, Tensor> inputs : workload.inputSets().apply(model)) {
                if (wanted.test(workload.name() + " " + Workload.label(inputs))) {
                    agreed &= row(workload, threads, model, peer, inputs);
                }
            }
            return agreed;
        } catch (TensiteException failure) {
            out.print(Markdown.row(workload.name(), "", threads, "", "", "", "", String.valueOf(failure.getMessage())));
            return false;
        }
    }

    private boolean row(Workload workload, int threads, Model model, Peer peer, Map<String, Tensor> inputs)
            throws InterruptedException {
        try (Peer.Call theirs = peer.bind(inputs)) {
            model.run(inputs);
            Rounds.awaitQuiet();
            Rounds.Comparison times = method.compare(() -> model.run(inputs), theirs);
            // After the rounds, so that it is the timed kernels that are checked, not those of a cold start.
            Optional<String> difference = theirs.difference(model.run(inputs), workload.tolerance());
            out.print(Markdown.row(
                    workload.name(),
                    Workload.label(inputs),
                    threads,
                    Markdown.millis(times.ours()),
                    Markdown.millis(times.peer()),
                    String.format(Locale.ROOT, "%.2f", times.ratio()),
                    String.format(Locale.ROOT, "%.2f-%.2f", times.lowestRatio(), times.highestRatio()),
                    difference.orElse("agree")));
            return difference.isEmpty();
        }
    }
}
