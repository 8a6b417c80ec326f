package dev.tensite.bench.targets;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class RampTest {
    private static final long MILLI = 1_000_000;

    private final List<Ramp.Call> calls = new ArrayList<>();
    private long clock = 1000 * MILLI;

    @Test
    void fullSpeedCountsFromTheStartOfTheProcess() {
        call(1, 700);
        call(10, 100);
        call(100, 40);

        Ramp ramp = new Ramp(calls);
        assertThat(ramp.settled()).isEqualTo(40 * MILLI);
        assertThat(ramp.fullSpeedAt(40 * MILLI)).hasValue(2700 * MILLI);
        assertThat(ramp.slowest()).isEqualTo(700 * MILLI);
    }

    @Test
    void aFewLuckyCallsAreNotFullSpeed() {
        call(6, 40);
        call(10, 100);
        call(100, 40);

        assertThat(new Ramp(calls).fullSpeedAt(40 * MILLI)).hasValue(2240 * MILLI);
    }

    @Test
    void aServiceThatSpeedsUpOnlyAtTheEndHasNotShownFullSpeed() {
        call(10, 500);
        call(4, 40);

        assertThat(new Ramp(calls).fullSpeedAt(40 * MILLI)).isEmpty();
    }

    @Test
    void aServiceThatSettlesInSlowCodeNeverReachesFullSpeed() {
        call(100, 80);

        assertThat(new Ramp(calls).fullSpeedAt(40 * MILLI)).isEmpty();
    }

    private void call(int times, long millis) {
        for (int i = 0; i < times; i++) {
            calls.add(new Ramp.Call(clock, millis * MILLI));
            clock += millis * MILLI;
        }
    }
}
