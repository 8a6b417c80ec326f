package dev.tensite.gpucheck.parts;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ConformancePartTest {
    @Test
    void everyNameIsInExactlyOneShare() {
        for (int shares : new int[] {1, 2, 6}) {
            for (int length = 1; length < 80; length++) {
                String name = "x".repeat(length);
                assertThat(IntStream.range(0, shares).mapToObj(share -> ConformancePart.namesOf(share, shares)))
                        .filteredOn(pattern ->
                                Pattern.compile(pattern).matcher(name).find())
                        .hasSize(1);
            }
        }
    }
}
