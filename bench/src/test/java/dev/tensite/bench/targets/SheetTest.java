package dev.tensite.bench.targets;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class SheetTest {
    private final ByteArrayOutputStream printed = new ByteArrayOutputStream();
    private final Sheet sheet = new Sheet(new PrintStream(printed, true, UTF_8));

    @Test
    void aNearMissNeverReadsAsTheBound() {
        sheet.table("Left out");
        sheet.table("Work", "Figure", "Target", "Met");
        sheet.judge(Target.atLeast(1.15), 1.1499, "under");
        sheet.judge(Target.atLeast(1.15), 1.15, "level");
        sheet.judge(Target.atMost(2.5, " s"), 2.5001, "over");

        assertThat(sheet.finish()).isTrue();
        assertThat(printed.toString(UTF_8)).isEqualToNormalizingNewlines("""

                | Work | Figure | Target | Met |
                |---|---|---|---|
                | under | **1.14** | at least 1.15 | **no** |
                | level | **1.15** | at least 1.15 | yes |
                | over | **2.51 s** | at most 2.50 s | **no** |

                Targets met: 1 of 3.
                """);
    }

    @Test
    void outputsThatDifferFailTheRunButDoNotEndIt() throws IOException, InterruptedException {
        sheet.attempt("wrong", () -> Race.requireAgreement(Optional.of("element 3")));
        sheet.attempt("right", () -> sheet.judge(Target.atLeast(1), 2, "right"));

        assertThat(sheet.finish()).isFalse();
        assertThat(printed.toString(UTF_8)).contains("1 of 1", "wrong: differs from the peer: element 3");
    }
}
