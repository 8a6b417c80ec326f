package dev.tensite.gpucheck.parts;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class SwapsPartTest {
    @Test
    void readingsThatCatchAGenerationComingOrGoingAreNoLeak() {
        assertThat(SwapsPart.lostBytes(List.of(1000L, 900L, 900L, 900L, 900L, 800L)))
                .isZero();
    }

    @Test
    void aLossWithEachSwapIsALeak() {
        assertThat(SwapsPart.lostBytes(List.of(900L, 800L, 700L, 600L, 500L, 400L)))
                .isEqualTo(300);
    }
}
