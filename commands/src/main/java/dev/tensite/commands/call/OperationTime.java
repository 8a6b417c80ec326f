package dev.tensite.commands.call;

import dev.tensite.RunOptions;
import dev.tensite.Tensor;
import dev.tensite.commands.report.Figures;
import dev.tensite.core.model.ObservableModel;
import dev.tensite.core.sites.KernelObserver;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;

/** What one kernel costs in one call: how often it runs, its time, and that time's share of all kernels' time. */
public record OperationTime(String operation, String kernel, double count, double ms, double share) {
    private record Key(String operation, String kernel) {}

    /** Observes calls apart from the timed ones, since timing every kernel slows a call. Most costly first. */
    static List<OperationTime> measure(ObservableModel model, Map<String, Tensor> inputs, Duration time) {
        Map<Key, LongSummaryStatistics> totals = new HashMap<>();
        KernelObserver observer = (node, kernel, nanos) -> {
            synchronized (totals) {
                totals.computeIfAbsent(new Key(node.operation().id(), kernel), _ -> new LongSummaryStatistics())
                        .accept(Math.max(0, nanos));
            }
        };
        double calls = (double) new Latencies()
                .measure(() -> model.run(inputs, RunOptions.defaults(), observer), time)
                .count();
        double all = Math.max(
                1.0,
                totals.values().stream()
                        .mapToDouble(LongSummaryStatistics::getSum)
                        .sum());
        return totals.entrySet().stream()
                .map(total -> new OperationTime(
                        total.getKey().operation(),
                        total.getKey().kernel(),
                        total.getValue().getCount() / calls,
                        Figures.millis(Math.round(total.getValue().getSum() / calls)),
                        total.getValue().getSum() / all))
                .sorted(Comparator.comparingDouble(OperationTime::share).reversed())
                .toList();
    }
}
