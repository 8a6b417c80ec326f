package dev.tensite.commands.call;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class LatenciesTest {
    @Test
    void quantilesOfFewCallsAreExact() {
        Latencies latencies = new Latencies();
        LongStream.rangeClosed(1, 200).map(i -> 201 - i).forEach(latencies::add);
        assertThat(List.of(latencies.quantile(0), latencies.quantile(0.5), latencies.quantile(0.99)))
                .containsExactly(1L, 100L, 198L);
    }

    @Test
    void lateCallsCountAsMuchAsEarlyOnes() {
        Latencies latencies = new Latencies();
        LongStream.range(0, 1_000_000).forEach(latencies::add);
        assertThat(latencies.count()).isEqualTo(1_000_000);
        assertThat(latencies.quantile(0.5)).isBetween(450_000L, 550_000L);
    }
}
