package dev.tensite.telemetry.metrics;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** What has happened on each site since the start. A count takes no lock and allocates nothing. */
public final class Counters {
    /** Sites beyond this many names share the label {@value #OTHER}, as do reasons that are not listed. */
    static final int MAX_SITES = 64;

    /** No site can have this name. */
    static final String OTHER = "(other)";

    static final List<String> DEOPT_REASONS = List.of("cuda_error", "numerical_divergence", "assembly_failed");

    static final List<String> REASONS = Stream.concat(
                    DEOPT_REASONS.stream(),
                    Stream.of("out_of_memory", "unsupported", "device_lost", "device_late", "doubtful_result"))
            .toList();

    /** The upper bounds of the latency buckets: 1, 2.5 and 5 times each power of ten, from 10 us to 50 s. */
    static final long[] BOUNDS = LongStream.iterate(10_000, power -> power <= 10_000_000_000L, power -> power * 10)
            .flatMap(power -> LongStream.of(power, power * 5 / 2, power * 5))
            .toArray();

    static final class Site {
        /** The last bucket has no bound. */
        final LongAdder[] buckets =
                Stream.generate(LongAdder::new).limit(BOUNDS.length + 1L).toArray(LongAdder[]::new);

        final LongAdder nanos = new LongAdder();
        final LongAdder successes = new LongAdder();
        final Map<String, LongAdder> fallbacks = new ConcurrentHashMap<>();
    }

    private final Map<String, Site> sites = new ConcurrentHashMap<>();

    public void answered(String name, String decision, long nanos) {
        Site site = of(name);
        int bucket = 0;
        while (bucket < BOUNDS.length && nanos > BOUNDS[bucket]) {
            bucket++;
        }
        site.buckets[bucket].increment();
        site.nanos.add(nanos);
        if (decision.equals("DEVICE") || decision.equals("REDUCED_PRECISION")) {
            site.successes.increment();
        }
    }

    public void fellBack(String name, String reason) {
        of(name).fallbacks
                .computeIfAbsent(REASONS.contains(reason) ? reason : OTHER, _ -> new LongAdder())
                .increment();
    }

    Site of(String name) {
        Site site = sites.get(name);
        return site != null ? site : add(name);
    }

    private synchronized Site add(String name) {
        return sites.computeIfAbsent(
                sites.size() < MAX_SITES || sites.containsKey(name) ? name : OTHER, _ -> new Site());
    }

    Map<String, Site> bySite() {
        return new TreeMap<>(sites);
    }
}
