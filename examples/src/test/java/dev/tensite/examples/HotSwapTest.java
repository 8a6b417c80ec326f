package dev.tensite.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HotSwapTest {
    @Test
    void eachStepLeavesTheRightRevisionServing(@TempDir Path folder) throws IOException {
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        HotSwap.swap(folder.resolve("site.jar"), new PrintStream(printed, true, StandardCharsets.UTF_8));

        assertThat(printed.toString(StandardCharsets.UTF_8))
                .containsSubsequence(
                        "installed:   [-1.0, -2.0] from revision 1.0.0",
                        "negation float32[2]: error 0",
                        "staged:      [-1.0, -2.0] from revision 1.0.0",
                        "promoted:    [-1.0, -2.0] from revision 1.1.0",
                        "rolled back: [-1.0, -2.0] from revision 1.0.0",
                        "refused:     [-1.0, -2.0] from revision 1.0.0",
                        "truncated");
    }
}
