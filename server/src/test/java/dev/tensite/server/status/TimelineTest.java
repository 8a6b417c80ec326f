package dev.tensite.server.status;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TimelineTest {
    private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");

    private final Timeline timeline = new Timeline();

    @Test
    void percentilesAreWithinABinAndLeaveOutFailures() {
        IntStream.rangeClosed(1, 1000).forEach(millis -> timeline.add(START, Duration.ofMillis(millis), true));
        timeline.add(START, Duration.ofHours(1), false);
        Timeline.Summary summary = timeline.overall(START);
        assertThat(summary.median()).isCloseTo(0.5, withinPercentage(5));
        assertThat(summary.p99()).isCloseTo(0.99, withinPercentage(5));
        assertThat(List.of(summary.answered(), summary.failed())).containsExactly(1000L, 1L);
    }

    @Test
    void requestsLeaveAfterTenMinutes() {
        timeline.add(START, Duration.ZERO, true);
        assertThat(timeline.series(START.plusSeconds(599)).getFirst().answered())
                .isOne();
        assertThat(timeline.overall(START.plusSeconds(600)).answered()).isZero();
        timeline.add(START.plusSeconds(600), Duration.ofDays(1), true);
        assertThat(timeline.overall(START.plusSeconds(600)).answered()).isOne();
    }

    @Test
    void aChartBreaksItsLineWhereNothingWasAnswered() {
        for (int second : List.of(0, 10, 40)) {
            timeline.add(START.plusSeconds(second), Duration.ofMillis(3 + second), true);
        }
        Chart chart = Chart.of(timeline.series(START.plusSeconds(40)));
        assertThat(chart.ticks()).containsExactly("100 ms", "10 ms", "1 ms");
        assertThat(chart.median()).matches("M555 [0-9.]+h0L565 [0-9.]+M595 [0-9.]+h0");
        assertThat(chart.failed()).isEmpty();
    }
}
