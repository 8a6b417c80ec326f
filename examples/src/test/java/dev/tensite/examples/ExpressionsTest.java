package dev.tensite.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;

class ExpressionsTest {
    @Test
    void printsWhatWorkingItOutGives() {
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        Expressions.compute(new PrintStream(printed, true, StandardCharsets.UTF_8));

        assertThat(printed.toString(StandardCharsets.UTF_8).lines())
                .containsExactly(
                        "one row:   [[5.5, 4.0]]",
                        "two rows:  [[1.5, 0.0], [0.5, 2.0]]",
                        "distances: [[0.0, 3.0, 10.0], [5.0, 4.0, 5.0]]");
    }
}
