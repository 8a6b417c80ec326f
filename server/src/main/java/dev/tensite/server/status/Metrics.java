package dev.tensite.server.status;

import dev.tensite.admin.Telemetry;
import dev.tensite.server.models.Catalog;
import io.prometheus.metrics.config.EscapingScheme;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.snapshots.ClassicHistogramBuckets;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot.HistogramDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Stream;

/** One scrape: the runtime's metrics, and then the server's. */
public final class Metrics {
    public static final String CONTENT_TYPE = PrometheusTextFormatWriter.CONTENT_TYPE;

    private static final String MODEL = "model";

    private Metrics() {}

    public static byte[] scrape(ServerState server) throws IOException {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        text.writeBytes(server.runtime().service(Telemetry.class).metrics().getBytes(StandardCharsets.UTF_8));
        List<MetricSnapshot> metrics = Stream.of(
                        requests(server.traffic()), models(server.repository().catalog()), levels(server))
                .flatMap(List::stream)
                .toList();
        PrometheusTextFormatWriter.create()
                .write(text, new MetricSnapshots(metrics), EscapingScheme.UNDERSCORE_ESCAPING);
        return text.toByteArray();
    }

    private static List<MetricSnapshot> requests(Traffic traffic) {
        CounterSnapshot.Builder requests =
                CounterSnapshot.builder().name("tensite_requests").help("Requests for inference, by HTTP status.");
        HistogramSnapshot.Builder times = HistogramSnapshot.builder()
                .name("tensite_request_duration_seconds")
                .help("The time of an answered request, from its headers to its last byte.");
        traffic.all().forEach((name, model) -> {
            ModelTraffic.Totals totals = model.totals();
            totals.statuses()
                    .forEach((status, count) -> requests.dataPoint(CounterDataPointSnapshot.builder()
                            .value(count.doubleValue())
                            .labels(Labels.of(MODEL, name, "code", status.toString()))
                            .build()));
            if (!name.isEmpty()) {
                times.dataPoint(HistogramDataPointSnapshot.builder()
                        .classicHistogramBuckets(ClassicHistogramBuckets.of(ModelTraffic.BOUNDS, totals.buckets()))
                        .sum(totals.seconds())
                        .labels(Labels.of(MODEL, name))
                        .build());
            }
        });
        return List.of(requests.build(), times.build());
    }

    private static List<MetricSnapshot> models(Catalog catalog) {
        GaugeSnapshot.Builder ready =
                GaugeSnapshot.builder().name("tensite_model_ready").help("1 if a version serves.");
        GaugeSnapshot.Builder broken = GaugeSnapshot.builder()
                .name("tensite_model_broken")
                .help("1 if a version's present file did not load.");
        for (Catalog.Entry entry : catalog.entries()) {
            Labels labels =
                    Labels.of(MODEL, entry.id().name(), "version", entry.id().version());
            ready.dataPoint(point(entry.serving() == null ? 0 : 1, labels));
            broken.dataPoint(point(entry.problem() == null ? 0 : 1, labels));
        }
        return List.of(ready.build(), broken.build());
    }

    private static List<MetricSnapshot> levels(ServerState server) {
        Runtime jvm = Runtime.getRuntime();
        return List.of(
                level(
                        "tensite_server_ready",
                        "1 if the readiness check passes.",
                        server.obstacles().isEmpty() ? 1 : 0),
                level(
                        "tensite_requests_running",
                        "Requests that compute.",
                        server.admission().running()),
                level(
                        "tensite_requests_queued",
                        "Requests that wait for their turn.",
                        server.admission().queued()),
                level(
                        "tensite_request_memory_bytes",
                        "Held for bodies, inputs and outputs.",
                        server.memory().used()),
                level(
                        "tensite_heap_used_bytes",
                        "The heap in use, garbage included.",
                        jvm.totalMemory() - jvm.freeMemory()),
                level("tensite_heap_limit_bytes", "The most that the heap can hold.", jvm.maxMemory()));
    }

    private static MetricSnapshot level(String name, String help, long value) {
        return GaugeSnapshot.builder()
                .name(name)
                .help(help)
                .dataPoint(point(value, Labels.EMPTY))
                .build();
    }

    private static GaugeDataPointSnapshot point(long value, Labels labels) {
        return GaugeDataPointSnapshot.builder()
                .value((double) value)
                .labels(labels)
                .build();
    }
}
