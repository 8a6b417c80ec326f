package dev.tensite.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;

class FailoverTest {
    @Test
    void theCpuAnswersWheneverTheDeviceCannot() throws InterruptedException {
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        Failover.rehearse(new PrintStream(printed, true, StandardCharsets.UTF_8));

        assertThat(printed.toString(StandardCharsets.UTF_8))
                .startsWith("cold:     cpu")
                .containsSubsequence(
                        "measured: modeled DEVICE",
                        "failing:  cpu FALLBACK",
                        "barred:   cpu DEOPTED, cuda_error",
                        "cleared:  modeled DEVICE",
                        "lost:     cpu FALLBACK, degraded");
    }
}
