package dev.tensite.server.status;

import dev.tensite.Route;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.TreeMap;
import java.util.stream.LongStream;

/** The requests for one model, over all its versions. */
public final class ModelTraffic {
    /** The upper bounds of the histogram, in seconds. */
    static final List<Double> BOUNDS = List.of(
            0.0005,
            0.001,
            0.0025,
            0.005,
            0.01,
            0.025,
            0.05,
            0.1,
            0.25,
            0.5,
            1.0,
            2.5,
            5.0,
            10.0,
            30.0,
            60.0,
            Double.POSITIVE_INFINITY);

    private static final int OK = 200;
    private static final int MAX_ROUTES = 8;

    /** Alerts need these at zero beforehand, since a series that first appears with a count shows no increase. */
    private static final List<Integer> EXPECTED = List.of(OK, 400, 500, 503, 504);

    /** The programs that went one way, with the latest reason for it. */
    record Way(Route.Leg latest, long count, Instant time) {}

    /** The counts since the model came. Buckets are not cumulative. */
    record Totals(Map<Integer, Long> statuses, List<Long> buckets, double seconds) {}

    /** The last ten minutes, and the latest ways, newest first. */
    record Recent(Timeline.Summary overall, List<Timeline.Summary> series, List<Way> ways) {}

    private final Map<Integer, Long> statuses = new TreeMap<>();
    private final long[] buckets = new long[BOUNDS.size()];
    private final Timeline timeline = new Timeline();
    private final SequencedMap<List<String>, Way> ways = new LinkedHashMap<>();
    private double seconds;

    ModelTraffic() {
        EXPECTED.forEach(status -> statuses.put(status, 0L));
    }

    public synchronized void count(int status, Duration took) {
        statuses.merge(status, 1L, Long::sum);
        timeline.add(Instant.now(), took, status == OK);
        if (status == OK) {
            double time = took.toNanos() / 1e9;
            int found = Collections.binarySearch(BOUNDS, time);
            buckets[found < 0 ? -found - 1 : found]++;
            seconds += time;
        }
    }

    public synchronized void routed(Route route) {
        Map<List<String>, Route.Leg> legs = new LinkedHashMap<>();
        route.legs().forEach(leg -> legs.put(List.of(leg.site(), leg.decision()), leg));
        legs.forEach((key, leg) -> {
            Way before = ways.remove(key);
            ways.put(key, new Way(leg, before == null ? 1 : before.count() + 1, Instant.now()));
            if (ways.size() > MAX_ROUTES) {
                ways.pollFirstEntry();
            }
        });
    }

    synchronized Totals totals() {
        return new Totals(
                new TreeMap<>(statuses), LongStream.of(buckets).boxed().toList(), seconds);
    }

    synchronized Recent recent(Instant now) {
        return new Recent(
                timeline.overall(now),
                timeline.series(now),
                List.copyOf(ways.reversed().values()));
    }
}
