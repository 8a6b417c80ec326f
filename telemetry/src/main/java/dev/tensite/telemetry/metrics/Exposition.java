package dev.tensite.telemetry.metrics;

import dev.tensite.Health;
import dev.tensite.core.sites.Generation;
import dev.tensite.core.sites.SiteRegistry;
import io.prometheus.metrics.config.EscapingScheme;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.registry.MultiCollector;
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
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** One scrape: the counters as they stand, and gauges read from the sites that serve now. */
public final class Exposition implements MultiCollector {
    private static final String SITE = "site";
    private static final String REASON = "reason";
    private static final List<String> STATES = List.of("ready", "degraded", "absent");

    private final Counters counters;
    private final SiteRegistry registry;

    public Exposition(Counters counters, SiteRegistry registry) {
        this.counters = counters;
        this.registry = registry;
    }

    public String text() {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        try {
            PrometheusTextFormatWriter.create().write(text, collect(), EscapingScheme.UNDERSCORE_ESCAPING);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString(StandardCharsets.UTF_8);
    }

    @Override
    public MetricSnapshots collect() {
        List<Generation> serving = registry.serving();
        // A series that first appears with a count shows no increase, so each site's start from zero.
        serving.stream()
                .map(Generation::name)
                .filter(name -> !name.equals(SiteRegistry.AUTO))
                .forEach(counters::of);
        return new MetricSnapshots(Stream.of(calls(), offloads(), gauges(serving))
                .flatMap(List::stream)
                .toList());
    }

    private List<MetricSnapshot> calls() {
        CounterSnapshot.Builder calls = counter("tensite_calls", "Programs that a site answered.");
        HistogramSnapshot.Builder latency = HistogramSnapshot.builder()
                .name("tensite_call_duration_seconds")
                .help("The time that a site took for a program, without preparing it.");
        double[] bounds = DoubleStream.concat(
                        LongStream.of(Counters.BOUNDS).mapToDouble(nanos -> nanos / 1e9),
                        DoubleStream.of(Double.POSITIVE_INFINITY))
                .toArray();
        counters.bySite().forEach((name, site) -> {
            long[] counts = Stream.of(site.buckets).mapToLong(LongAdder::sum).toArray();
            calls.dataPoint(count(LongStream.of(counts).sum(), SITE, name));
            latency.dataPoint(HistogramDataPointSnapshot.builder()
                    .classicHistogramBuckets(ClassicHistogramBuckets.of(bounds, counts))
                    .sum(site.nanos.sum() / 1e9)
                    .labels(Labels.of(SITE, name))
                    .build());
        });
        return List.of(calls.build(), latency.build());
    }

    private List<MetricSnapshot> offloads() {
        CounterSnapshot.Builder successes =
                counter("tensite_offload_success", "Programs that auto sent to a device, which answered.");
        CounterSnapshot.Builder fallbacks = counter(
                "tensite_offload_fallback", "Programs that auto sent to a device, which gave no usable result.");
        counters.bySite().forEach((name, site) -> {
            if (!name.equals(SiteRegistry.CPU)) {
                successes.dataPoint(count(site.successes.sum(), SITE, name));
                Map<String, Long> reasons = zeros(Counters.REASONS);
                site.fallbacks.forEach((reason, times) -> reasons.put(reason, times.sum()));
                reasons.forEach((reason, times) -> fallbacks.dataPoint(count(times, SITE, name, REASON, reason)));
            }
        });
        CounterSnapshot skipped = counter("tensite_offload_skipped", "Programs that a deopt kept from a device.")
                .dataPoint(count(registry.dispatches().ledger().totals().skipped()))
                .build();
        return List.of(successes.build(), fallbacks.build(), skipped);
    }

    private static List<MetricSnapshot> gauges(List<Generation> serving) {
        GaugeSnapshot.Builder deopts = gauge("tensite_deopts_active", "Fingerprints that are barred from a site now.");
        GaugeSnapshot.Builder health = gauge("tensite_site_health", "1 for the state that a site is in.");
        GaugeSnapshot.Builder restart =
                gauge("tensite_site_restart_needed", "1 if only a new process can use the site again.");
        GaugeSnapshot.Builder revision = gauge("tensite_site_revision", "1 for the revision that serves.");
        GaugeSnapshot.Builder generation =
                gauge("tensite_site_generation", "Rises when a site is swapped or recompiled.");
        for (Generation site : serving) {
            String name = site.name();
            Health now = site.health();
            STATES.forEach(
                    state -> health.dataPoint(level(now.state().equals(state) ? 1 : 0, SITE, name, "state", state)));
            restart.dataPoint(level(now.restartNeeded() ? 1 : 0, SITE, name));
            revision.dataPoint(level(1, SITE, name, "revision", site.card().revision()));
            generation.dataPoint(level(site.number(), SITE, name));
            if (!name.equals(SiteRegistry.AUTO) && !name.equals(SiteRegistry.CPU)) {
                Map<String, Long> reasons = zeros(Counters.DEOPT_REASONS);
                site.deopts().list().forEach(deopt -> reasons.merge(deopt.reason(), 1L, Long::sum));
                reasons.forEach((reason, active) -> deopts.dataPoint(level(active, SITE, name, REASON, reason)));
            }
        }
        return List.of(deopts.build(), health.build(), restart.build(), revision.build(), generation.build());
    }

    private static Map<String, Long> zeros(List<String> keys) {
        Map<String, Long> zeros = new HashMap<>();
        keys.forEach(key -> zeros.put(key, 0L));
        return zeros;
    }

    private static CounterSnapshot.Builder counter(String name, String help) {
        return CounterSnapshot.builder().name(name).help(help);
    }

    private static GaugeSnapshot.Builder gauge(String name, String help) {
        return GaugeSnapshot.builder().name(name).help(help);
    }

    private static CounterDataPointSnapshot count(long value, String... labels) {
        return CounterDataPointSnapshot.builder()
                .value((double) value)
                .labels(Labels.of(labels))
                .build();
    }

    private static GaugeDataPointSnapshot level(long value, String... labels) {
        return GaugeDataPointSnapshot.builder()
                .value((double) value)
                .labels(Labels.of(labels))
                .build();
    }
}
