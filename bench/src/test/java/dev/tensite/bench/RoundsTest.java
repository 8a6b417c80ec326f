package dev.tensite.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class RoundsTest {
    private final Rounds.Times times = new Rounds.Times(List.of(10L, 100L, 10L), List.of(20L, 50L, 50L));

    @Test
    void mediansIgnoreADisturbedRoundButTheRangeShowsIt() {
        assertThat(times.medians()).isEqualTo(new Rounds.Comparison(10, 50, 0.5, 5));
        assertThat(times.medians().ratio()).isEqualTo(5);
    }

    @Test
    void meansWeighEachRoundByItsTime() {
        assertThat(times.means().ratio()).isEqualTo(1);
    }

    @Test
    void theSidesTakeTurnsAtTheSameRounds() throws InterruptedException {
        List<String> order = new ArrayList<>();
        Rounds.Times taken = new Rounds(2, Duration.ofMillis(1))
                .alternate(
                        round -> {
                            order.add("ours " + round);
                            return 1;
                        },
                        round -> {
                            order.add("peer " + round);
                            return 2;
                        });

        assertThat(order).containsExactly("peer 0", "ours 0", "peer 1", "ours 1");
        assertThat(taken).isEqualTo(new Rounds.Times(List.of(1L, 1L), List.of(2L, 2L)));
    }
}
